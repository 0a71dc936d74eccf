# Execution may run through the gap between two pieces of code, so it holds whole no-ops.
compile first.s <<'EOF'
.globl _start
_start: mov $60, %eax; xor %edi, %edi; nop; nop
EOF
compile second.s <<<'.p2align 5; syscall'
link_raw out first.o second.o
run ./out
long=662e0f1f840000000000
expect_equal "$(section_bytes out .text)" "b83c00000031ff9090$long${long}0f1f000f05"
