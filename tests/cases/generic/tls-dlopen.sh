# A module loaded at run time has its own TLS, and calls back into the executable.
shared_library plugin.c <<'EOF'
int host(void);
__thread int exported = 1;
static __thread int private = 20;
int plugin(void) { return exported++ + private++ + host(); }
EOF
compile main.c <<'EOF'
#include <assert.h>
#include <dlfcn.h>
int host(void) { return 300; }
int main(void) {
  void *module = dlopen("./plugin.so", RTLD_LAZY);
  assert(module);
  int (*plugin)(void) = dlsym(module, "plugin");
  assert(plugin() == 321 && plugin() == 323 && *(int *)dlsym(module, "exported") == 3);
}
EOF
link main main.o -Wl,--export-dynamic -ldl
run ./main
expect_no STATIC_TLS readelf -d plugin.so
