# A library's reference to f@V must not extract an unversioned f, whose own needs would fail the link.
# needs: glibc
echo 'V { f; };' >provider.map
shared_library libprovider.c -Wl,--version-script=provider.map <<<'int f(void) { return 7; }'
shared_library libuser.c libprovider.so <<<'int f(void); int use(void) { return f(); }'
compile copy.c <<<'int missing(void); int f(void) { return missing(); }'
compile main.c <<<'int use(void); int main(void) { return use() != 7; }'
archive libcopy.a copy.o
link main main.o libuser.so libcopy.a libprovider.so
run ./main
