# Which of a library's own definitions the executable may override. Imports are never bound locally.
compile lib.c -fPIC <<'EOF'
int printf(const char *, ...);
const char *variable = "library";
const char *function(void) { return "library"; }
void show(void) { printf("%s %s\n", function(), variable); }
EOF
compile main.c <<'EOF'
const char *variable = "main";
const char *function(void) { return "main"; }
void show(void);
int main(void) { show(); }
EOF
link lib.so -shared lib.o -Wl,-soname,lib.so
link main main.o lib.so
expect_output 'main main' ./main

link lib.so -shared lib.o -Wl,-Bsymbolic
expect_output 'library library' ./main
link lib.so -shared lib.o -Wl,-Bsymbolic-functions
expect_output 'library main' ./main
echo '{ function; };' >list
link lib.so -shared lib.o -Wl,--dynamic-list=list
expect_output 'main library' ./main
expect ' variable$' nm -D lib.so

link lib.so -shared lib.o -Wl,-Bsymbolic-non-weak-functions
expect_output 'library main' ./main
objcopy --weaken-symbol=function lib.o
link lib.so -shared lib.o -Wl,-Bsymbolic-non-weak
expect_output 'main library' ./main
