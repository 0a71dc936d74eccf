# The loader's relocations are REL, so each addend must be at its place, whatever the options.
shared_library lib.c <<'EOF'
int imported[4] = {1, 2, 3, 4};
static __thread int first = 5, second __attribute__((tls_model("initial-exec"))) = 6;
int from_library(void) { return first++ + second++; }
EOF
compile main.c <<'EOF'
#include <assert.h>
extern int imported[];
int own[4], from_library(void);
int *pointers[] = {imported + 2, own + 3};
const char *text = "merged" + 1;
int main(void) {
  assert(*pointers[0] == 3 && pointers[1] == own + 3 && *text == 'e' && from_library() == 11);
}
EOF
for option in --apply-dynamic-relocs --no-apply-dynamic-relocs -zpack-relative-relocs; do
  link lib.so -shared lib.o -Wl,$option
  link main -pie main.o lib.so -Wl,$option
  run ./main
done
expect '\(PLTREL\) +REL$' readelf -d main
expect_no RELA readelf -Sd main
