# With --relax-gp, data within 2 KiB of __global_pointer$ needs no upper part.
# shellcheck source=../../support/riscv64.sh
source "$TOP/tests/support/riscv64.sh"
assemble main.s -fno-pic <<'END'
function _start
  .option push; .option norelax; lla gp, __global_pointer$; .option pop
  li a1, 7
function store; lui t0, %hi(first); sb a1, %lo(first)(t0); finish store
function near; lui t0, %hi(last); lb a2, %lo(last)(t0); finish near
function far; lui t0, %hi(beyond); lb a3, %lo(beyond)(t0); finish far
function check; lb a0, first; add a0, a0, a2; add a0, a0, a3; addi a0, a0, -10; exit
  .section .sdata, "aw"
first: .skip 4095
last: .byte 1
beyond: .byte 2
END
forms() { echo "$(mnemonics main store), $(mnemonics main near), $(mnemonics main far)"; }
link_raw main main.o -Ttext=0x100000 --relax-gp
run ./main
expect_equal "$(forms)" 'sb, lb, lui lb'
link_raw main main.o -Ttext=0x100000 --relax-gp --no-relax-gp
run ./main
expect_equal "$(forms)" 'lui sb, lui lb, lui lb'

assemble shadow.s <<<'.attribute 16, 2'
refused link_raw bad main.o shadow.o --relax-gp
expect_message 'shadow\.o.*x3.*--relax-gp'
