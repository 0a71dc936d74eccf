# -s drops symbols and debug information, -S the latter, -x all locals and -X the assembler's own.
compile main.c -g <<<'static int local(void) { return 0; } int main(void) { return local(); }'
compile label.s -Wa,-L <<<$'.data\n.Ltemporary: .long 1'

link main main.o label.o -s
run ./main
expect_no '\.symtab|\.strtab|\.debug_' readelf -S main

link main main.o label.o -Wl,-S
expect_no '\.debug_' readelf -S main
expect ' local$' nm main

link main main.o label.o -Wl,-x
expect '\.debug_info' readelf -S main
expect_no ' (local|\.Ltemporary)$' readelf -s main
expect ' main$' nm main

link main main.o label.o -Wl,-X
expect ' local$' nm main
expect_no Ltemporary readelf -s main

link main main.o label.o -Wl,--discard-none
expect Ltemporary readelf -s main
