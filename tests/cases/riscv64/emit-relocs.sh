# --emit-relocs gives code that has shrunk the types and offsets of its new form.
cat >code.s <<'EOF'
.globl _start
_start:
  call helper
  tail helper
  .p2align 4
helper:
1: auipc a0, %tlsdesc_hi(own)
  ld a1, %tlsdesc_load_lo(1b)(a0)
  addi a0, a0, %tlsdesc_add_lo(1b)
  jalr t0, 0(a1), %tlsdesc_call(1b)
.data
  .reloc ., R_RISCV_64, .text + 8
  .quad 0
.section .tbss, "awT", @nobits
own: .long 0
EOF
clang-22 --target=riscv64-linux-gnu -c code.s
link_raw main -q -Ttext=0x500000 code.o
expect_equal "$(kept_relocs main .text | grep -v RELAX)" "\
500000 R_RISCV_JAL helper + 0
500004 R_RISCV_RVC_JUMP helper + 0
500010 R_RISCV_TPREL_LO12_I own + 0"
expect ' R_RISCV_64 \.text \+ 4$' kept_relocs main .data
link_raw plain -Ttext=0x500000 code.o
expect_equal "$(section_bytes main .text)" "$(section_bytes plain .text)"
