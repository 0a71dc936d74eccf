# Libraries that need each other are matched by soname, whatever their files are called.
shared_library libeven.c <<<'int odd(int); int even(int n) { return n == 0 || odd(n - 1); }'
shared_library libodd.c libeven.so <<<'int even(int); int odd(int n) { return n && even(n - 1); }'
link libeven.so -shared libeven.o libodd.so -Wl,-soname,libeven.so
cp libodd.so renamed.so
compile main.c <<<'int even(int); int main(void) { return !even(10); }'
link main main.o libeven.so renamed.so
run ./main
