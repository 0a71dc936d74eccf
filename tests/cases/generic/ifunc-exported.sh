# An exported PLT entry that stands for an indirect function is a plain function to the loader.
# needs: ifunc copy-relocations
shared_library lib.c <<'EOF'
int f(void);
void *address_in_library(void) { return f; }
int call_in_library(void) { return f(); }
EOF
compile main.c -fno-pic <<'EOF'
#include <assert.h>
static int chosen(void) { return 7; }
static void *resolve(void) { return chosen; }
int f(void) __attribute__((ifunc("resolve")));
void *address_in_library(void);
int call_in_library(void);
int main(void) { assert(call_in_library() == 7 && address_in_library() == (void *)f); }
EOF
link main -no-pie main.o lib.so
run ./main
expect ' FUNC .* f$' readelf --dyn-syms main
