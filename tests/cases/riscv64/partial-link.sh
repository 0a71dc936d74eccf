# -r relaxes nothing, and aligned code stays aligned when the code before it shrinks later.
compile first.s <<'EOF'
.globl _start
_start:
  call aligned
  li a7, 93
  ecall
EOF
compile second.s <<'EOF'
.option norelax
.globl aligned
.p2align 4
aligned:
  auipc a0, 0
  andi a0, a0, 15
  ret
EOF
link_raw both.o -r first.o second.o
expect_equal "$(section_size both.o .text)" "$(section_size first.o .text)"
expect R_RISCV_RELAX readelf -r both.o
link_raw main both.o
run ./main
