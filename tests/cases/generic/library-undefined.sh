# A shared library may have unresolved symbols, but not once it is linked into an executable.
shared_library libneedy.c <<'EOF'
int missing(void);
int fine(void) { return 0; }
int broken(void) { return missing(); }
EOF
compile main.c <<<'int fine(void); int main(void) { return fine(); }'
for option in -z,defs --no-undefined; do
  refused link strict.so -shared libneedy.o -Wl,"$option"
  expect_message 'undefined.*missing' 'libneedy\.o'
done

refused link main main.o libneedy.so
expect_message 'undefined.*missing' 'libneedy\.so'
link main main.o libneedy.so -Wl,--allow-shlib-undefined

shared_library libprovider.c <<<'int missing(void) { return 1; }'
link main main.o libneedy.so -Wl,--no-as-needed libprovider.so
run ./main

# The provider need not be on the command line if the library names it.
link libneedy.so -shared libneedy.o libprovider.so -Wl,-soname,libneedy.so
link main main.o libneedy.so -Wl,-rpath-link,.
run ./main
