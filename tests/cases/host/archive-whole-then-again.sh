# An archive that was linked whole may be named again, and its members are not read a second time.
compile main.c <<<'int used(void); int main(void) { return used() != 7; }'
compile used.c <<<'int used(void) { return 7; }'
compile spare.c <<<'int spare(void) { return 1; }'
archive libparts.a used.o spare.o
link main -Wl,--whole-archive libparts.a -Wl,--no-whole-archive main.o libparts.a -Wl,-y,spare >trace
run ./main
expect_count 1 'definition of spare' cat trace
