# Identical functions fold, in cycles too. A difference anywhere down a chain of calls prevents it.
compile folded.c -O1 -fno-inline -ffunction-sections <<'EOF'
#define FAMILY(name, last, text)                                                    \
  int name##_odd(int n);                                                            \
  int name##_leaf(void) { return last; }                                            \
  int name##_even(int n) { return n ? name##_odd(n - 1) + 2 : name##_leaf(); }      \
  int name##_odd(int n) { return n ? name##_even(n - 1) + 3 : 0; }                  \
  const char *name##_text(void) { return text; }
FAMILY(a, 7, "same")
FAMILY(b, 7, "same")
FAMILY(c, 8, "other")
__attribute__((aligned(256))) int aligned_leaf(void) { return 7; }
EOF
compile main.c <<'EOF'
#include <stdio.h>
int a_even(int), b_even(int), c_even(int), aligned_leaf(void);
const char *a_text(void), *b_text(void), *c_text(void);
int main(void) {
  printf("%d %d %d %d %s %s %s\n", a_even(4), b_even(4), c_even(4), aligned_leaf(), a_text(),
         b_text(), c_text());
}
EOF
link main main.o folded.o -Wl,--icf=all
expect_output '17 17 18 7 same same other' ./main
for part in leaf even odd; do
  expect_true "$(symbol_address main "a_$part") == $(symbol_address main "b_$part")"
  expect_true "$(symbol_address main "a_$part") != $(symbol_address main "c_$part")"
done
expect_true "$(symbol_address main aligned_leaf) % 256 < 2" # Bit 0 may name an instruction set.
