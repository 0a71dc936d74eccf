# Under --export-dynamic, a module that is loaded later finds the bounds of the program's data.
shared_library module.c <<'EOT'
extern char _edata[], __bss_start[], _end[];
int is_zeroed(char *place) { return _edata <= __bss_start && __bss_start <= place && place < _end; }
EOT
compile main.c <<'EOT'
#include <dlfcn.h>
char zeroed;
int main(void) {
  void *module = dlopen("./module.so", RTLD_NOW);
  return !module || !((int (*)(char *))dlsym(module, "is_zeroed"))(&zeroed);
}
EOT
link main -rdynamic main.o
run ./main

link quiet main.o
expect_no ' _end$' nm -D quiet
shared_library library.c -rdynamic <<<'int variable;'
expect_no ' _end$' nm -D library.so
