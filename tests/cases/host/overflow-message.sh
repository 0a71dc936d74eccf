# A value that does not fit names its relocation, file, section and demangled symbol.
compile far.s <<<$'.globl _start\n_start: lea _ZN5space3farE(%rip), %rax'
refused link_raw out far.o --defsym=_ZN5space3farE=0x200000000
expect_message 'R_X86_64_PC32 out of range' 'far\.o' '\.text' 'space::far'
