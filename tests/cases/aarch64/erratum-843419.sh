# The load that ends a dangerous sequence is moved, and still works. Nothing else is touched.
compile main.s <<'END'
  .macro sequence offset, name, second, third
  b 1f
  .balign 4096
  .skip \offset
1: adrp x1, value
  \second
  \third
\name: ldr x3, [x1, :lo12:value]
  add x0, x0, x3
  .endm
  .globl _start
_start:
  mov x0, -5
  sequence 0xff8, moved_short, "str xzr, [sp, -8]"
  sequence 0xffc, moved_long, "stp x4, x5, [sp, -16]", "mov x4, 1"
  sequence 0xff4, kept_early, "str xzr, [sp, -8]"
  sequence 0xff8, kept_without_access, "mov x4, 1"
  sequence 0xff8, kept_after_branch, "str xzr, [sp, -8]", "cbnz xzr, ."
  mov x8, 93
  svc 0
  .balign 4096
  .skip 0xff8
  .word 0x90000001, 0xf81f83ff
data: .word 0xf9400023

  .data
  .balign 8
  .skip 24
value: .quad 1
END
code_at() {
  local address
  address=$(symbol_address main "$1")
  objdump -d --start-address="$address" --stop-address=$((address + 4)) main
}

link_raw main main.o --fix-cortex-a53-843419
run ./main
for name in moved_short moved_long; do expect '\sb\s.*veneers' code_at "$name"; done
for name in kept_early kept_without_access kept_after_branch; do expect '\sldr\s' code_at "$name"; done
expect f9400023 code_at data

link_raw main main.o --fix-cortex-a53-843419 --no-fix-cortex-a53-843419
expect '\sldr\s' code_at moved_short
