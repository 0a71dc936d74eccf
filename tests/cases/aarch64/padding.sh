# Gaps in code are zero, as in GNU ld, but for those of .init, which execution runs through.
compile first.s <<'EOF'
.text
  ret
.section .init, "ax"
.globl _start
_start: mov x0, #0
EOF
compile second.s <<'EOF'
.text
.balign 8
  ret
.section .init, "ax"
.balign 16
  mov x8, #93
  svc #0
EOF
link_raw out first.o second.o
run ./out
expect_equal "$(section_bytes out .text)" c0035fd600000000c0035fd6
