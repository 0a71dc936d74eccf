# Compares a static glibc program with GNU ld's, under GNU ld's own script, and runs it. Such a
# program has a large GOT, thread-local variables, missing weak symbols and indirect functions.

# expect_static_image LINK_WORD DRIVER OUTPUT_TEXT OBJECT...
expect_static_image() {
  local collection
  binutil ld.bfd --verbose | sed -n '/^====/,/^====/{/^====/!p}' >script.ld
  for collection in --gc-sections --no-gc-sections; do
    expect_gnu_image "$1" "$2" -static -T script.ld "${@:4}" -Wl,--build-id=none,$collection
    expect_output "$3" ./ours
  done
}

# The same for a C program that has each of those features.
expect_static_c_image() {
  compile main.c -O2 -fPIC <<'EOF'
#include <stdio.h>
__thread int count = 3;
void missing(void) __attribute__((weak));
int main(int argc, char **argv) {
  if (missing)
    missing();
  printf("%d", argc + count);
}
EOF
  expect_static_image link cc 4 main.o
}
