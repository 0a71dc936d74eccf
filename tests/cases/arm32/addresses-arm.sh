# Every way to name an address in ARM code or in data comes to the same address when it runs.
compile main.s <<'END'
  .syntax unified
  .arm
  .macro check
  add r6, r6, 1
  cmp r0, r5
  bne 9f
  .endm
  .macro loaded register=r0
  add r0, \register, r5
  sub r0, r0, 42
  check
  .endm
  .macro literal type, symbol, addend=0, load=ldr
  \load r0, 1f
  adr r1, 1f
  b 2f
1: .reloc ., R_ARM_\type, \symbol
  .word \addend
2:
  .endm
  .macro groups kind, base, bias
  add r1, \base, #:\kind\()_g0_nc:(value - 8 * \bias)
  add r2, r1, #:\kind\()_g1_nc:(value - 4 * \bias)
  add r0, r2, #:\kind\()_g2:(value)
  check
  .irp load, ldr, ldrd
  add r1, \base, #:\kind\()_g0_nc:(value - 8 * \bias)
  add r1, r1, #:\kind\()_g1_nc:(value - 4 * \bias)
  \load r0, [r1, #:\kind\()_g2:(value)]
  loaded
  .endr
  add r1, \base, #:\kind\()_g0_nc:(value - 8 * \bias)
  add r1, r1, #:\kind\()_g1_nc:(value - 4 * \bias)
  vldr s0, [r1, #:\kind\()_g2:(value)]
  vmov r0, s0
  loaded
  .endm

  .globl _start, value
_start:
  mov r6, 0
  ldr r5, =value
  movw r0, #:lower16:value + 8; movt r0, #:upper16:value + 8; sub r0, r0, 8; check
  movw r0, #:lower16:value - (1f + 8); movt r0, #:upper16:value - (1f + 8)
1: add r0, r0, pc; check
  groups pc, pc, 1
  ldr r9, =segment
  groups sb, r9, 0
  ldr r0, [r9, #:sb_g0:(value)]; loaded
  literal SBREL32, value; add r0, r0, r9; check
  .reloc ., R_ARM_ABS12, small; ldr r0, [r9]; loaded

  literal REL32, value; add r0, r0, r1; check
  literal PREL31, value, 0x80000000; sbfx r0, r0, 0, 31; add r0, r0, r1; check
  literal GOTPC, _GLOBAL_OFFSET_TABLE_; add r4, r0, r1
  literal GOTOFF32, value; add r0, r0, r4; check
  literal GOT32, value; ldr r0, [r0, r4]; check
  literal GOT_PREL, value; ldr r0, [r0, r1]; check
  literal ABS16, small, 0, ldrh; add r0, r0, r9; check
  literal ABS8, small, 0, ldrb; add r0, r0, r9; check

  ldr r5, =thumb
  literal ABS32, thumb, 1; check
  literal ABS32_NOI, thumb; add r0, r0, 1; check
  literal REL32_NOI, thumb; add r0, r0, r1; add r0, r0, 1; check
  mov r6, 0
9:
  mov r0, r6 @ The exit status is the number of the check that failed.
  mov r7, 1
  svc 0
  .ltorg

  .section .text.thumb, "ax"
  .globl thumb
  .thumb_func
thumb: bx lr

  .section .variables, "aw"
  .balign 4
segment: .skip 200
value: .word 42
END
# The variable lies after the code, and then before it.
for address in 0x123454 0x10000; do
  echo "SECTIONS { .text 0x100000 : { *(.text*) } .variables $address : { *(.variables) }
    .got 0x200000 : { *(.got.plt .got) } }" >layout.ld
  link_raw main main.o -T layout.ld --defsym small=200 -z max-page-size=4096
  run ./main
done
