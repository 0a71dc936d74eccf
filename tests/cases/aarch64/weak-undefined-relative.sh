# A branch to a missing weak function does nothing, and other distances to it are zero, however far
# the code is from address 0.
compile main.s <<'END'
  .weak missing
  .globl _start
_start:
  bl missing
  b missing
  cbz xzr, missing
  adrp x1, missing
1: adr x0, missing
  adr x1, 1b
  sub x0, x0, x1
  ldr w1, distance
  orr x0, x0, x1
  cmp x0, 0
  cset x0, ne
  mov x8, 93
  svc 0
distance: .word missing - .
END
link_raw main main.o -Ttext=0x500000000
run ./main
