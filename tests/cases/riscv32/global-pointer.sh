# gp stands in for a LUI or an AUIPC by default, where the program has a global pointer.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
# The author forgot `.option norelax`, so GNU ld would compute gp from itself.
assemble start.s <<<'function _start; lla gp, __global_pointer$; tail main'
assemble plain.s <<<'function _start; tail main'
assemble main.s <<'END'
function main; lui t0, %hi(first); lb a0, %lo(first)(t0); lb a1, last; finish main
function shared; 1: auipc t0, %pcrel_hi(last); lb a2, %pcrel_lo(1b + 1)(t0); finish shared
  add a0, a0, a1; add a0, a0, a2; addi a0, a0, -7; exit
  .section .sdata, "aw"
first: .byte 1; .skip 4094
last: .byte 2, 4
END
# forms MNEMONICS ARGUMENT...
forms() {
  link_raw main main.o -Ttext=0x100000 -Tdata=0x200010 "${@:2}"
  run ./main
  expect_equal "$(mnemonics main main), $(mnemonics main shared)" "$1"
}
long='lui lb auipc lb, auipc lb'
forms 'lb lb, auipc lb' start.o
forms "$long" start.o --no-relax-gp
as_lld forms "$long" start.o
as_lld forms 'lb lb, auipc lb' start.o --relax-gp
forms "$long" plain.o
assemble shadow.s <<<'.attribute 16, 2'
forms "$long" start.o shadow.o

echo 'SECTIONS { .sdata 0x200010 : { *(.sdata) } __global_pointer$ = 0x200810; }' >script.ld
link_raw main main.o start.o -T script.ld -Ttext=0x100000
run ./main
