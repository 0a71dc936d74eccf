# --emit-relocs gives relaxed code the types and offsets of its new form.
compile code.s <<'EOF'
.globl _start, far
_start:
.irp name, _start, far
  adrp x0, :got:\name
  ldr x0, [x0, :got_lo12:\name]
.endr
  adrp x0, :tlsdesc:own
  ldr x1, [x0, :tlsdesc_lo12:own]
  add x0, x0, :tlsdesc_lo12:own
  .tlsdesccall own
  blr x1
.bss
  .zero 2 << 20
far:
.section .tbss, "awT", @nobits
own: .long 0
EOF
link_raw main -q -Ttext=0x500000 code.o
expect_equal "$(kept_relocs main .text)" "\
500004 R_AARCH64_ADR_PREL_LO21 _start + 0
500008 R_AARCH64_ADR_PREL_PG_HI21 far + 0
50000c R_AARCH64_ADD_ABS_LO12_NC far + 0
500018 R_AARCH64_TLSLE_MOVW_TPREL_G1 own + 0
50001c R_AARCH64_TLSLE_MOVW_TPREL_G0_NC own + 0"
