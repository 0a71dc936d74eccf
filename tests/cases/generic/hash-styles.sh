# The loader finds every export, and no other name, through either hash table.
printf 'int symbol%d = 1;\n' {0..499} | compile lib.c -fPIC
compile main.c <<'EOF'
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  void *library = dlopen("./lib.so", RTLD_NOW);
  assert(library);
  for (int i = 0; i < 1000; i++) {
    char name[32];
    sprintf(name, "symbol%d", i);
    int *found = dlsym(library, name);
    assert(i < 500 ? found && (*found)++ == 1 : !found);
  }
}
EOF
for style in sysv:HASH gnu:GNU_HASH both:'GNU_HASH HASH'; do
  link lib.so -shared lib.o -Wl,--hash-style="${style%:*}"
  link main main.o -ldl -Wl,--hash-style="${style%:*}"
  run ./main
  expect_equal "$(readelf -d lib.so | grep -oE '[A-Z_]*HASH' | sort | xargs)" "${style#*:}"
done
