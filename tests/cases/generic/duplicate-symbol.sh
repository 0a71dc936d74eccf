# Two strong definitions are an error, even in dead code; members that stay out do not count.
compile main.c <<<'int main(void) { return 0; }'
compile one.c <<<'int twice(void) { return 1; }'
compile two.c <<<'int twice(void) { return 2; }'
archive libtwo.a two.o

refused link main main.o one.o two.o
expect_message 'duplicate symbol: twice' 'one\.o' 'two\.o'
refused link main main.o one.o two.o -Wl,--gc-sections
refused link main main.o one.o -Wl,--whole-archive libtwo.a -Wl,--no-whole-archive
expect_message 'libtwo\.a\(two\.o\)'

link main main.o one.o libtwo.a
run ./main

compile user.c <<<'int twice(void); int main(void) { return twice() != 2; }'
link main user.o two.o one.o -Wl,--allow-multiple-definition
run ./main
