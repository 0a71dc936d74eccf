# A thread-local variable can be interposed even if the library's dynamic list leaves it out.
echo '{ get; };' >list
shared_library lib.c -Wl,--dynamic-list=list <<<'__thread int value = 1; int get(void) { return value; }'
compile main.c <<<'__thread int pad = 3, value = 2; int get(void); int main(void) { return get() != 2; }'
link main main.o lib.so
run ./main
