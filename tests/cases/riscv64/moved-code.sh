# What points into code follows it as it shrinks: folded twins, and the loader's relocations.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble code.s <<'END'
  .irp name, one, two
  .section .text.\name, "ax"
function \name; tail nothing
function \name\()_later; li a0, 7; ret; finish \name\()_later
  .endr

  .section .text.table, "ax"
  .balign 8
  tail nothing
  .half 0 # The table is aligned in the input, but not once the code has shrunk.
  .globl table
table: .quad two_later; .reloc ., R_RISCV_64, .text.two + 8; .quad 0
  tail nothing
  .globl next
next: .quad two_later
  .text
nothing: ret
END
compile main.c <<'END'
extern int (*table[])(void), (*next)(void), one_later(void);
int main(void) { return table[0]() != 7 || table[1] != one_later || next != one_later; }
END
for packing in nopack pack; do
  link main -pie main.o code.o -Wl,--icf=all,-z,notext,-z,$packing-relative-relocs
  run ./main
done
expect_true "$(symbol_address main table) % 8 != 0"
expect_equal "$(symbol_size main two_later)" 4
