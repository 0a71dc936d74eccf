# Every way to name an address in Thumb code works, from places at and between word boundaries.
compile main.s <<'END'
  .syntax unified
  .thumb
  .macro check expected=r5
  adds r6, 1
  cmp r0, \expected
  bne.w 9f
  .endm

  .globl _start
  .thumb_func
_start:
  movs r6, 0
  ldr r5, =after
  movw r0, #:lower16:after + 8; movt r0, #:upper16:after + 8; subs r0, 8; check
  movw r0, #:lower16:after - (1f + 4); movt r0, #:upper16:after - (1f + 4)
1: add r0, pc; check
  movs r0, #:upper8_15:after; lsls r0, 8; adds r0, #:upper0_7:after; lsls r0, 8
  adds r0, #:lower8_15:after; lsls r0, 8; adds r0, #:lower0_7:after; check

  .irp offset, 0, 2
  .macro place type, symbol
  .balign 4
  .fill \offset / 2, 2, 0xbf00
  .reloc ., R_ARM_THM_\type, \symbol
  .endm
  place ALU_PREL_11_0, after; subw r0, pc, 4; check
  place ALU_PREL_11_0, before; subw r0, pc, 4; ldr r0, [r0]; check 41
  place PC12, after; ldr.w r0, [pc, -4]; check 42
  place PC12, before; ldr.w r0, [pc, -4]; check 41
  place PC8, after; ldr.n r0, [pc, 1020]; check 42
  place ABS5, four; ldr.n r0, [r5, 4]; check 44
  .purgem place
  .endr
  movs r6, 0
9:
  movs r0, r6 @ The exit status is the number of the check that failed.
  movs r7, 1
  svc 0
  .ltorg

  .section .init, "ax"
  .balign 4
  .globl before, after
before: .word 41
  .section .text.after, "ax"
  .balign 4
after: .word 42, 43, 44
END
link_raw main main.o --defsym four=4
run ./main
