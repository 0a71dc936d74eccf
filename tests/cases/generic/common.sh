# Tentative definitions merge to the largest size and alignment, and yield to a real definition.
compile small.c -fcommon <<<'char block[8] __attribute__((aligned(256))); int value, over_weak;'
compile large.c -fcommon <<<'char block[4000]; int value; __attribute__((weak)) int over_weak = 9;'
compile real.c <<<'int value = 5;'
compile main.c <<'EOF'
#include <assert.h>
extern char block[];
extern int value, over_weak;
int main(void) {
  for (int i = 0; i < 4000; i++)
    assert(block[i]++ == 0);
  assert(value == 5 && over_weak == 0);
}
EOF
link main main.o small.o real.o large.o
run ./main
expect_equal "$(symbol_size main block)" 4000
expect_true "$(symbol_address main block) % 256 == 0"
