# Addresses wrap at 4 GiB, so that code reaches all of them, and a near call becomes C.JAL.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s <<'END'
function _start
  .irp name, top, middle, bottom
  lla a0, \name; lui a1, %hi(\name); addi a1, a1, %lo(\name); bne a0, a1, 1f
  lw a1, word_\name; bne a0, a1, 1f
  .endr
function caller; call leaf; call t0, other_link; finish caller
  li a0, 0; exit
1: li a0, 1; exit
leaf: ret
other_link: jr t0
  .data
word_top: .word 0xfffffffe
word_middle: .word 0x7ffffffe
word_bottom: .word 2
  .section .rodata
  .quad top, top - _start
END
for text in 0x10000 0x90000000; do
  link_raw main main.o -Ttext=$text --defsym=top=0xfffffffe --defsym=middle=0x7ffffffe --defsym=bottom=2
  run ./main
done
expect_equal "$(mnemonics main caller)" 'c.jal jal'
expect_equal "$(section_bytes main .rodata)" feffffff00000000feffff6f00000000
