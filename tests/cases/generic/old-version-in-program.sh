# A program's old version of a name does not interpose a library's own definition.
# needs: glibc
shared_library libown.c <<<'int f(void) { return 1; } int call(void) { return f(); }'
compile old.c <<<'int f(void) { return 2; } __asm__(".symver f, f@OLD");'
compile main.c <<<'int f(void), call(void); int main(void) { return f() != 2 || call() != 1; }'
link main main.o old.o libown.so
run ./main
