# -u extracts a member and keeps it, and may name what nothing defines; --require-defined may not.
compile main.c <<<'int main(void) { return 0; }'
compile member.c -ffunction-sections <<<'void wanted(void) {} void neighbour(void) {}'
archive libmember.a member.o
link main main.o -Wl,-u,wanted,--undefined=absent,--gc-sections libmember.a
run ./main
expect ' T wanted$' nm main
expect_no neighbour nm main

refused link bad main.o -Wl,--require-defined=absent
expect_message absent
