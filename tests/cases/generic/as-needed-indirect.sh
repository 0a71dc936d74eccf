# A library that only another library uses is kept exactly when that one does not load it itself.
shared_library libinner.c <<<'int inner(void) { return 7; }'
shared_library libouter.c libinner.so <<<'int inner(void); int outer(void) { return inner(); }'
compile main.c <<<'int outer(void); int main(void) { return outer() != 7; }'
link main main.o -Wl,--as-needed libouter.so libinner.so
run ./main
expect_no libinner needed_libraries main

link libouter.so -shared libouter.o -Wl,-soname,libouter.so
link main main.o -Wl,--as-needed libouter.so libinner.so
run ./main
expect libinner needed_libraries main
