# Several workers share a section with very many relocations or strings, and the bytes are the same
# as from one.
awk 'BEGIN {
  print ".text\n.globl count_up\ncount_up: xor %eax, %eax\n.rept 2700"
  for (i = 0; i < 100; i++) print ".byte 0xe8\n.long step - . - 4"
  print ".fill 32, 1, 0x90\n.endr\nret"
  print ".section .rodata.str1.1, \"aMS\", @progbits, 1"
  for (i = 0; i < 45000; i++) printf ".L%d: .asciz \"string %d\"\n", i, i * 2 / 3
  print ".data\n.balign 8\n.globl strings, steps\nstrings:"
  for (i = 0; i < 45000; i++) printf ".quad .L%d\n", i
  print "steps:\n.rept 270000\n.quad step\n.endr"
  # Here two relocations, far apart in the table, are for the same place.
  print ".section .debug_info\nfirst:\n.rept 270000\n.quad count_up\n.endr"
  print ".reloc first + 8, R_X86_64_64, step"
}' | compile huge.s
compile step.s <<<'.globl step; .hidden step; step: inc %eax; ret'
compile main.c <<'EOF'
#include <stdlib.h>
extern char *strings[], *steps[], step[];
int count_up(void);
int main(void) {
  for (int i = 0; i < 45000; i++)
    if (atoi(strings[i] + 7) != i * 2 / 3 || (i % 3 == 1 && strings[i] != strings[i - 1]))
      return 1;
  for (int i = 0; i < 270000; i++)
    if (steps[i] != step)
      return 2;
  return count_up() != 270000;
}
EOF
for packing in nopack pack; do
  for threads in 1 4; do
    link main$threads main.o huge.o step.o -Wl,--threads=$threads,-z,$packing-relative-relocs
  done
  cmp main1 main4
  run ./main4
done
