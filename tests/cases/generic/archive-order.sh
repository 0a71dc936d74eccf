# Archives are searched wherever they stand. The earliest provider wins, and unused members stay out.
compile main.c <<<'int f(void); int main(void) { return f() != 11; }'
compile first.c <<<'int g(void); int f(void) { return 1 + g(); }'
compile second.c <<<'int f(void) { return 2; }'
compile helper.c <<<'int g(void) { return 10; }'
compile unused.c <<<'int missing(void); int unused(void) { return missing(); }'
archive libfirst.a helper.o unused.o first.o second.o
archive libsecond.a second.o

link main main.o -L. -lfirst -lsecond
run ./main
expect_no 'unused|missing' nm main

link main libfirst.a libsecond.a main.o
run ./main
link main libfirst.a main.o libsecond.a
run ./main
