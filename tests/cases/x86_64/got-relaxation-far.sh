# A load keeps its GOT slot if sections are plainly placed out of reach. Otherwise one that was
# rewritten to bypass the GOT is range-checked, and --no-relax reaches further.
compile start.s <<'EOF'
.globl _start
_start: mov status@GOTPCREL(%rip), %rdi; mov (%rdi), %edi; mov $60, %eax; syscall
.section .far, "aw"
status: .long 0
EOF
link_raw out start.o --section-start=.far=0x200000000
run ./out
link_raw out start.o -Ttext=0x200000000
expect 'lea ' objdump -d out

refused link_raw bad start.o --section-start=.far=0xc0000000
expect_message 'start\.o' 'no-relax'
link_raw out start.o --section-start=.far=0xc0000000 --no-relax
run ./out
