# Packed relative relocations cover dense, sparse and unaligned pointers, and tell glibc of themselves.
# needs: glibc
compile main.c <<'EOF'
#include <assert.h>
static int value;
int *dense[200] = {[0 ... 199] = &value};
int *sparse[600] = {[0] = &value, [31] = &value, [63] = &value, [64] = &value, [599] = &value};
struct __attribute__((packed, aligned(8))) { char pad; int *pointer; } odd = {1, &value};
int main(void) {
  for (int i = 0; i < 200; i++)
    assert(dense[i] == &value);
  for (int i = 0; i < 600; i++)
    assert(sparse[i] == (i == 0 || i == 31 || i == 63 || i == 64 || i == 599 ? &value : 0));
  assert(odd.pointer == &value);
}
EOF
link main -pie main.o -Wl,-z,pack-relative-relocs
run ./main
expect '\(RELR\)' readelf -d main
expect GLIBC_ABI_DT_RELR readelf -V main
expect_true "$(section_size main .relr.dyn) < 40 * $WORD_SIZE"
expect_true "$(readelf -r main | grep -c _RELATIVE) < 10"

link main -pie main.o -Wl,--pack-dyn-relocs=relr
expect '\(RELR\)' readelf -d main
expect_no GLIBC_ABI_DT_RELR readelf -V main

if has static-pie; then
  link main -static-pie main.o -Wl,-z,pack-relative-relocs
  run ./main
fi
