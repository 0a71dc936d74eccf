# SUBALIGN can put a pointer where RELR cannot mark it.
# needs: glibc
compile main.c -fPIC <<'EOF'
int x, y;
__attribute__((section(".pack.1"))) int *p = &x;
__attribute__((section(".pack.2"))) char gap = 5;
__attribute__((section(".pack.3"))) int *q = &y;
int main(void) { return p != &x || q != &y || gap != 5; }
EOF
for alignment in 1 2 4; do
  echo "SECTIONS { .pack : SUBALIGN($alignment) { *(SORT(.pack.*)) } } INSERT AFTER .data;" >pack.ld
  link main -pie main.o -Wl,-T,pack.ld,-z,pack-relative-relocs
  expect '\(RELR\)' readelf -d main
  run ./main
done
