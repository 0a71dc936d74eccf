# The pieces of .init make one function: in input order whatever is sorted, with no-ops between.
compile first.s <<'EOF'
.section .init, "ax"; .globl _start; _start: mov $2, %edi
EOF
compile second.s <<<'.section .init, "ax"; .p2align 4; shl %edi'
compile third.s <<'EOF'
.section .init, "ax"; .p2align 6; sub $4, %edi; mov $60, %eax; syscall
EOF
link_raw out first.o second.o third.o --gc-sections --sort-section=alignment
run ./out
