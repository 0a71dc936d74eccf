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

# To an orphan, an .ARM.exidx that begins with other constants is a section of constants.
sections tables.s <<<$'.table.one a 4 4\n.stray a 4 4\n.near a 4 4'
script_agrees --gc-sections -u tables_table_one -u tables_stray -u tables_near tables.o <<'EOF'
SECTIONS { .near 0x1000 : { *(.near) } .ARM.exidx 0x8000 : { *(.ARM.exidx* .table.*) } }
EOF
expect_equal "$(symbol_address ours tables_stray)" $((0x8004))
