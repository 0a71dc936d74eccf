# A call takes the shortest form that reaches, to the last byte of each form's range.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble edge.s <<'END'
function jump; tail target; finish jump
END
assemble call.s <<<'function jump; call target; finish jump'
assemble wide.s -march=rv64g <<<'function jump; tail target; finish jump'
# form OBJECT DISTANCE MNEMONICS [ARGUMENT...]
form() {
  link_raw edge "$1" -e jump -Ttext=0x10000000 --defsym target=$((0x10000000 + $2)) "${@:4}"
  expect_equal "$(mnemonics edge jump)" "$3"
  expect "\b$(printf %x $((0x10000000 + $2))) <target>" objdump -d edge
}
form edge.o 2046 c.j
form edge.o -2048 c.j
form edge.o 2048 jal
form edge.o -2050 jal
form edge.o 0xffffe jal
form edge.o -0x100000 jal
form edge.o 0x100000 'auipc jalr'
form edge.o -0x100002 'auipc jalr'
form edge.o 64 'auipc jalr' --no-relax
form call.o 64 jal
form wide.o 64 jal

# `outer` reaches `last` in two bytes only once the calls between them have shrunk.
assemble main.s <<'END'
function _start; li a0, 0; call outer; call fixed; addi a0, a0, -800; exit
function outer; mv s0, ra; tail last; finish outer
function middle; .rept 400; call count; .endr; jr s0; finish middle
function last; j middle
function count; addi a0, a0, 2; ret
function fixed; .option norelax; tail nothing; finish fixed
  .section .text.other, "ax"
nothing: ret
END
link_raw main main.o
run ./main
expect_equal "$(mnemonics main outer)" 'c.mv c.j'
expect_equal "$(mnemonics main fixed)" 'auipc jalr'
expect_equal "$(symbol_size main middle)" $((400 * 4 + 2))
expect_no '\.L' nm main

# A choice that undoes its own reason settles on the longer form.
echo 'SECTIONS { .text 0x10000 : { *(.text) } target = SIZEOF(.text) == 2 ? 0x20000 : 0x10040; }' >swing.ld
link_raw swing edge.o -e jump -T swing.ld
expect 'jal.*\b10040 <target>' objdump -M no-aliases -d swing
