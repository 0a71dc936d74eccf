# A call that comes within reach only once padding is trimmed gets the form that GNU ld gives it,
# which depends on whether GNU ld foresaw the program headers.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s <<'END'
function _start; tail far; finish _start
  .section .text.padded, "ax"
  .rept 100; .balign 16; .fill 4, 4, 0x13; .endr
  .section .text.far, "ax"
  .skip 0x100000 - 2200
far: ret
  .data
  .word 1
END
# form MNEMONICS START
form() {
  echo "SECTIONS { . = $2; .text ALIGN(0x400) : { *(.text) *(.text.*) }
    .data 0x120000 : { *(.data) } }" >script.ld
  expect_gnu_image link cc -nostdlib -T script.ld main.o
  expect_equal "$(mnemonics ours _start)" "$1"
}
form jal 0x10000
form 'auipc jalr' '0x10000 + SIZEOF_HEADERS'
