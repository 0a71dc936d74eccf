# A shared library's undefined symbol extracts a member, which the executable then exports.
shared_library libuser.c <<<'int callback(void); int use(void) { return callback(); }'
compile callback.c <<<'int callback(void) { return 7; }'
compile main.c <<<'int use(void); int main(void) { return use() != 7; }'
archive libcallback.a callback.o
link main main.o libuser.so libcallback.a
run ./main
expect ' T callback$' nm -D main
