@ What a board adds to newlib's nosys.specs: output and an exit, here through semihosting.
  .equ WRITE_CHARACTER, 0x03
  .equ EXIT, 0x18
  .equ APPLICATION_EXIT, 0x20026
  .equ HOST, 0x123456
  .globl _write, _exit
  .type _write, %function
  .type _exit, %function

_write: @ r1 has the bytes, and r2 their count.
  push {r2, r4, r5, lr}
  mov r4, r1
  add r5, r1, r2
1:
  cmp r4, r5
  popeq {r0, r4, r5, pc}
  mov r0, #WRITE_CHARACTER
  mov r1, r4
  svc HOST
  add r4, #1
  b 1b

_exit:
  ldr r1, =APPLICATION_EXIT
  add r1, r0
  mov r0, #EXIT
  svc HOST
