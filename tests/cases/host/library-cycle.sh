# Two libraries may need each other. The old output is then no input, though the search leads to it.
shared_library liba.c <<<'int b(void); int a(void) { return 1; } int both(void) { return b(); }'
shared_library libb.c liba.so <<<'int a(void); int b(void) { return a() + 1; }'
link liba.so -shared liba.o libb.so -Wl,-soname,liba.so,-rpath-link,.,--no-allow-shlib-undefined
compile main.c <<<'int both(void); int main(void) { return both() != 2; }'
link main main.o liba.so -Wl,-rpath-link,.
run ./main

refused link libb.so main.o liba.so -Wl,-rpath-link,.
expect_message 'libb\.so: that is the input'
