# A value that does not fit names its relocation, its place, its symbol and what lies between.
compile far.s <<<$'.globl _start\n_start: mov _ZN5space3farE(%rip), %rax'
refused link_raw out far.o --defsym=_ZN5space3farE=0x200000000
expect_message 'R_X86_64_PC32 out of range' 'far\.o' '\.text' 'space::far' \
  '8\.0 GiB that no section uses'

compile huge.s <<<$'.bss\nhuge: .zero 3 << 30\n.size huge, . - huge'
compile use.c -g <<<$'int beyond;\nint _start(void) { return beyond; }'
echo 'SECTIONS { . = 0x400000; .text : { *(.text) } . = ALIGN(4096); .bss : { *(.bss) } }' >order.ld
refused link_raw out huge.o use.o -T order.ld
expect_message 'the reference is at use\.c:2 in _start' 'between 0x.* in \.text and 0x.* in \.bss lie' \
  '3\.0 GiB of \.bss, with 3\.0 GiB from huge\.o:\(\.bss\), mostly huge$' \
  '^  -mcmodel=medium: huge\.o$'

# A size that would be rounded to 1024 KiB takes the next unit.
compile nearly.s <<<'.globl _start, far; _start: .reloc ., R_X86_64_PC16, far; .zero 1048570; far: ret'
refused link_raw nearly nearly.o
expect_message ' 1\.0 MiB of \.text'
