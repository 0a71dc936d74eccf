# When non-PIC code takes an import's address, every module sees one address; otherwise none is published.
# needs: copy-relocations
shared_library lib.c <<'EOF'
int taken(void) { return 1; }
int called(void) { return 2; }
int loaded(void) { return 3; }
void *address_of_taken(void) { return taken; }
EOF
compile pic.c -fPIC <<<'int loaded(void); void *address_of_loaded(void) { return loaded; }'
compile main.c -fno-pic <<'EOF'
#include <assert.h>
int taken(void), called(void);
void *address_of_taken(void), *address_of_loaded(void);
int main(void) {
  int (*volatile pointer)(void) = taken;
  assert((void *)pointer == address_of_taken() && pointer() == 1);
  assert(called() == 2 && address_of_loaded());
}
EOF
for binding in lazy now; do
  link main -no-pie main.o pic.o lib.so -Wl,-z,"$binding"
  run ./main
  expect ': 0*[1-9a-f][0-9a-f]* .* FUNC .* UND taken$' readelf --dyn-syms main
  expect_count 2 ': 0+ .* UND (called|loaded)$' readelf --dyn-syms main
  expect_no '_COPY .*taken' readelf -r main
done
