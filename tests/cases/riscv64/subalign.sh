# A trap vector that aligns itself stays aligned under a smaller SUBALIGN.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s <<'END'
function _start
  call trap
  exit
  .section .text.trap, "ax"
  nop
  .balign 64
trap: li a0, 0
  ret
END
echo 'SECTIONS { .text 0x10000 : SUBALIGN(4) { *(.text) *(.text.*) } }' >script.ld
link_raw main main.o -T script.ld
run ./main
expect_true "$(symbol_address main trap) % 64 == 0"
