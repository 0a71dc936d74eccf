# In a PIE a script's address moves with the image and its distance does not, however it is written.
compile main.c -fPIC <<'EOF'
#include <assert.h>
__asm__(".data; .balign 32; .globl first, last; first: .zero 20; last: .zero 4; .text");
extern char first[], last[], negated[], complemented[], reordered[], low_bits[];
extern char summed[], shifted[], rounded[];
char *volatile numbers[] = {negated, complemented, reordered, low_bits};
char *volatile addresses[] = {summed, shifted, rounded};
int main(void) {
  assert(numbers[0] == (char *)20 && numbers[1] == (char *)19);
  assert(numbers[2] == (char *)24 && numbers[3] == (char *)4);
  assert(addresses[0] - first == 24 && addresses[1] - first == 16 && addresses[2] - first == 16);
}
EOF
cat >symbols.ld <<'EOF'
negated = last + -first;
complemented = ~first + last;
reordered = 4 - first + last;
low_bits = last & 15;
summed = first + (4 - first + last);
shifted = last >> 4 << 4;
rounded = last - (last & 15);
EOF
link main -pie main.o symbols.ld
run ./main
