# At -O2 a string that ends another shares its bytes, if that keeps it aligned.
compile strings.s <<'EOF'
.section .rodata.str1.1, "aMS", @progbits, 1
.globl short, long, middle, again, even, odd
short: .asciz "tail"
long: .asciz "a string of some length with a tail"
middle: .asciz "some length with a tail"
again: .asciz "tail"
.section .rodata.str1.8, "aMS", @progbits, 1
.balign 8
.asciz "12345678 aligned"
.balign 8
even: .asciz " aligned"
.balign 8
odd: .asciz "aligned"
EOF
compile main.c <<'EOF'
#include <stdio.h>
extern const char a[] asm("short"), b[] asm("long"), middle[], again[], even[], odd[];
int main(void) { printf("%s|%s|%s|%s|%s|%s\n", a, b, middle, again, even, odd); }
EOF
for level in 1 2; do
  link main$level main.o strings.o -Wl,-O$level
  expect_output 'tail|a string of some length with a tail|some length with a tail|tail| aligned|aligned' \
    ./main$level
  expect_true "$(symbol_address main$level odd) % 8 == 0"
done
expect_equal "$(grep -ao 'with a tail' main1 | wc -l)" 2
expect_equal "$(grep -ao 'with a tail' main2 | wc -l)" 1
expect_equal "$(grep -ao ' aligned' main2 | wc -l)" 1
expect_true "$(symbol_address main2 again) == $(symbol_address main2 long) + 31"
