# Pieces of .ARM.exidx that no rule takes stay apart, as in GNU ld, unless an unwinder needs them.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.s <<'EOF'
.irp name, f, g
.section .text.\name, "ax"
.fnstart
.ifc \name, f; .cantunwind; .endif
nop
.fnend
.section .rodata.vector_\name, "a"
.byte 1
.endr
.globl __aeabi_unwind_cpp_pr0
__aeabi_unwind_cpp_pr0 = 0
EOF
waiving exidx script_agrees main.o <<<'SECTIONS { .text 0x1000 : { *(.text*) } }'
expect_count 2 ' \.ARM\.exidx\.text' readelf -S ours
compile unwinder.s <<<$'.globl _Unwind_Resume\n_Unwind_Resume: nop'
link_raw unwound -e 0 -T script.ld main.o unwinder.o
expect_count 1 ' \.ARM\.exidx' readelf -S unwound
