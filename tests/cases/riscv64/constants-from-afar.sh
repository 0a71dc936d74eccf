# Code beyond 2 GiB takes a small constant with lla, and reads and writes low memory.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s -fno-pic <<'END'
function _start
  lla a0, size; sw a0, low, t0; lw a0, low; li a1, 0x1923; sub a0, a0, a1; snez a0, a0; exit
  .data
low: .word 0
END
link_raw main main.o -Ttext=0x100200000 -Tdata=0x20000 --defsym size=0x1923
run ./main
refused link_raw bad -pie main.o -Ttext=0x100200000 -Tdata=0x20000 --defsym size=0x1923
expect_message 'R_RISCV_PCREL_HI20 out of range'
