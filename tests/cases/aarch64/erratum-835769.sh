# A 64-bit multiply-accumulate that follows a memory access is moved, and still works.
compile main.s <<'END'
  .globl _start
_start:
  mov x0, -24; mov x1, 2; mov x2, 3
  str xzr, [sp, -8]
moved_plain: madd x0, x1, x2, x0
  ldr x3, [sp]
moved_long: umaddl x0, w1, w2, x0
kept_second: madd x0, x1, x2, x0
  ldr x3, [sp]
kept_multiply: mul x3, x1, x2
  ldr x3, [sp]
kept_narrow: madd w0, w1, w2, w0
  mov x8, 93
  svc 0
  .word 0xf94003e3
data: .word 0x9b020020
END
link_raw main main.o --fix-cortex-a53-835769 --fix-cortex-a53-843419
run ./main
objdump -d main | grep -A1 '>:$' | paste -s | sed 's/--/\n/g' >firsts
expect_count 2 '<moved_.*\sb\s.*veneers' cat firsts
expect_count 3 '<kept_.*\sm(add|ul)\s' cat firsts
expect '<data>.*9b020020' cat firsts
