# A static C program has GNU ld's image under a script.
# shellcheck source=../../support/static-image.sh
source "$TOP/tests/support/static-image.sh"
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
