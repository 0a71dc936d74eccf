# Every way to name an address comes to the same one when it runs, relaxed or not.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s -fno-pic <<'END'
  .macro check
  addi s1, s1, 1
  bne a0, s0, 9f
  .endm
  .macro check_store
  ld a0, pointer_copy
  check
  sd zero, pointer_copy, t0
  .endm
function _start
  li s1, 0
  ld s0, pointer
  lui a0, %hi(value); addi a0, a0, %lo(value); check
  lla a0, value; check
1: auipc a0, %got_pcrel_hi(value); ld a0, %pcrel_lo(1b)(a0); check
  lui t0, %hi(pointer_copy); sd s0, %lo(pointer_copy)(t0); check_store
  sd s0, pointer_copy, t0; check_store
  lwu a0, narrow; check
  lla t0, distance; lw a0, (t0); add a0, a0, t0; check

  # One high part serves several low parts, which may come before it or long after it.
  j 2f
1: addi a0, t1, %pcrel_lo(2f); check
  j 3f
2: auipc t1, %pcrel_hi(value)
  j 1b
3: .rept 20; call nothing; .endr
  addi a0, t1, %pcrel_lo(2b); check

  # An offset into a section follows its byte.
  ld a0, by_section; lla s0, nothing_else; check
  li s1, 0
9: mv a0, s1 # The exit status is the number of the check that failed.
  exit
nothing: ret
  .section .text.other, "ax"
  call nothing
nothing_else: ret

  .data
  .balign 8
value: .quad 0
pointer: .quad value
pointer_copy: .quad 0
by_section: .reloc ., R_RISCV_64, .text.other + 8; .quad 0
narrow: .word value
distance: .reloc ., R_RISCV_32_PCREL, value; .word 0
END
for option in --relax --no-relax -Tdata=0x7ffff000; do
  link_raw main main.o "$option"
  run ./main
done

# The upper part of a small value shrinks or goes.
assemble small.s <<'END'
function _start; ld s0, expected
function load; lui a0, %hi(value); addi a0, a0, %lo(value); finish load
function check; sub a0, a0, s0; snez a0, a0; exit
  .data
expected: .quad value
END
form() {
  link_raw small small.o --defsym value="$1"
  expect_equal "$(mnemonics small load)" "$2"
  run ./small
}
form 2047 addi
form -2048 addi
form 2048 'c.lui addi'
form 0x1f7ff 'c.lui addi'
form -0x20800 'c.lui addi'
form 0x1f800 'lui addi'
form -0x20801 'lui addi'
form 0x7ffff7ff 'lui addi'
