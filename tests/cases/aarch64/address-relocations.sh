# Every way to name an address in code or data comes to the same address when it runs.
compile main.s <<'END'
  .macro check
  add x20, x20, 1
  cmp x0, x19
  b.ne 9f
  .endm
  .macro load suffix, register, base
  ldr\suffix \register, [x1, :lo12:\base]
  and x0, x0, 0xff
  add x0, x0, x19
  sub x0, x0, 42
  check
  .endm
  .macro wide prefix, symbol
  movz x0, #:\prefix\()_g3:\symbol
  movk x0, #:\prefix\()_g2_nc:\symbol + 4 * relative
  movk x0, #:\prefix\()_g1_nc:\symbol + 8 * relative
  movk x0, #:\prefix\()_g0_nc:\symbol + 12 * relative
  .endm

  .globl _start
_start:
  mov x20, 0
  ldr x19, pointer
  adr x0, value; check
  adrp x1, value; add x0, x1, :lo12:value; check
  adrp x1, :pg_hi21_nc:value; add x0, x1, :lo12:value; check
  load b, w0, value
  load h, w0, value
  load , w0, value
  load , x0, value
  ldr q0, [x1, :lo12:value]; fmov x0, d0; add x0, x0, x19; sub x0, x0, 42; check

  relative = 0
  wide abs, value; check
  movz x0, :abs_g2:value; movk x0, :abs_g1_nc:value; movk x0, :abs_g0_nc:value; check
  movz x0, :abs_g1:value; movk x0, :abs_g0_nc:value; check
  movz x0, :abs_g0:plus; add x0, x0, x19; sub x0, x0, 1234; check
  movz x0, :abs_g0_s:minus; add x0, x0, x19; add x0, x0, 1234; check
  movn x0, :abs_g0_s:plus; add x0, x0, x19; sub x0, x0, 1234; check
  movz x0, :abs_g1_s:minus; movk x0, :abs_g0_nc:minus; add x0, x0, x19; add x0, x0, 1234; check
  movz x0, :abs_g2_s:minus; movk x0, :abs_g1_nc:minus; movk x0, :abs_g0_nc:minus
  add x0, x0, x19; add x0, x0, 1234; check
  relative = 1
  adr x1, . + 4; wide prel, value; add x0, x0, x1; check
  adr x1, . + 4; movz x0, :prel_g1:value; movk x0, :prel_g0_nc:value + 4; add x0, x0, x1; check
  movz x0, :prel_g0:_start; adr x1, . - 4; add x0, x0, x1; adr x1, _start
  sub x0, x0, x1; add x0, x0, x19; check

  adr x1, distances; ldr x0, [x1]; add x0, x0, x1; check
  ldrsw x0, [x1, 8]!; add x0, x0, x1; check
  ldrsh x0, [x1, 4]!; add x0, x0, x1; check
  ldr w0, narrow; check

  ldr x0, :got:value; check
  adrp x1, :got:value; ldr x0, [x1, :got_lo12:value]; check
  adrp x1, _GLOBAL_OFFSET_TABLE_; ldr x0, [x1, :gotpage_lo15:value]; check
  adr x1, _GLOBAL_OFFSET_TABLE_; ldr x0, [x1, :gotoff_lo15:value]; check
  movz x0, :gotoff_g1:value; movk x0, :gotoff_g0_nc:value; ldr x0, [x1, x0]; check

  add x20, x20, 1
  tbz xzr, 0, first
9:
  mov x0, x20 // The exit status is the number of the check that failed.
  mov x8, 93
  svc 0

  .section .text.first, "ax"
first: cbz xzr, second
  .section .text.second, "ax"
second: mov x20, 0; b 9b

  .data
  .balign 16
  .skip 48
  .globl value
value: .quad 42, 0
pointer: .quad value
narrow: .word value
  .section .data.distances, "aw"
  .balign 8
distances: .quad value - .; .word value - .; .hword value - .
END
link_raw main main.o --defsym plus=1234 --defsym minus=-1234
run ./main
