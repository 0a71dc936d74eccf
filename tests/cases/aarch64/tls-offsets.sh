# Local-exec and local-dynamic offsets, in every width.
compile access.s <<'END'
  .macro check register
  add x20, x20, 1
  cmp \register, 42
  b.ne 9f
  .endm
  .macro read_all kind
  add x1, x19, :\kind\()_hi12:far, lsl 12
  add x0, x1, :\kind\()_lo12_nc:far; ldr w0, [x0]; check w0
  ldrb w0, [x1, :\kind\()_lo12_nc:far]; check w0
  ldrh w0, [x1, :\kind\()_lo12_nc:far]; check w0
  ldr w0, [x1, :\kind\()_lo12_nc:far]; check w0
  ldr x0, [x1, :\kind\()_lo12_nc:far]; check x0
  add x0, x19, :\kind\()_lo12:near; ldr w0, [x0]; check w0
  ldrb w0, [x19, :\kind\()_lo12:near]; check w0
  ldrh w0, [x19, :\kind\()_lo12:near]; check w0
  ldr w0, [x19, :\kind\()_lo12:near]; check w0
  ldr x0, [x19, :\kind\()_lo12:near]; check x0
  movz x0, :\kind\()_g0:near; ldr w0, [x19, x0]; check w0
  movz x0, :\kind\()_g1:far; movk x0, :\kind\()_g0_nc:far; ldr w0, [x19, x0]; check w0
  movz x0, :\kind\()_g2:far; movk x0, :\kind\()_g1_nc:far; movk x0, :\kind\()_g0_nc:far
  ldr w0, [x19, x0]; check w0
  .endm

  .globl main
main:
  mov x20, 0
  mrs x19, tpidr_el0
  read_all tprel
  adrp x0, :tlsldm:near; add x0, x0, :tlsldm_lo12_nc:near; bl __tls_get_addr; mov x19, x0
  read_all dtprel
  adr x0, :tlsldm:near; bl __tls_get_addr; mov x19, x0
  read_all dtprel
  mov x20, 0
9:
  mov x0, x20
  bl exit

  .section .tdata, "awT"
  .balign 16
  .skip 16
near: .quad 42
  .skip 0x12340
far: .quad 42
END
for kind in -pie -static; do
  link main "$kind" access.o
  run ./main
done
