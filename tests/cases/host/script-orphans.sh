# Sections that a script does not mention go where GNU ld puts them.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.text ax 20 4
.rodata a 9 8
.data aw 5 16
.bss aw0 33 32
EOF
while read -r statements; do
  script_agrees a.o <<<"SECTIONS { $statements }"
done <<'EOF'
. = 0x1000;
. = 0x1000; .bss : { *(.bss) } end = .;
.variables 0x1000 : { *(.data) }
.code 0x1000 : { *(.text) } .stack : { . += 16; } .variables : { *(.data) }
EOF

# They come in the order of their first live sections, writable code among the data.
sections b.s <<<$'.one aw 1 1\n.two aw 2 1'
sections c.s <<<$'.two aw 3 1\n.code awx 4 1\n.one aw 5 1'
script_agrees --gc-sections -u a_data -u c_one -u c_two -u c_code a.o b.o c.o --no-warn-rwx-segments \
  <<<'SECTIONS { .data 0x1000 : { *(.data) } }'
# Constants follow a section of data statements, unless that begins with an assignment.
for body in 'LONG(1)' 'x = .; LONG(1)'; do
  script_agrees a.o <<<"SECTIONS { .text 0x1000 : { *(.text) } .data : { *(.data) } .tag : { $body } }"
done

# Common symbols that have no .bss go last.
compile common.s <<<'.comm shared, 4, 4'
objcopy -R .bss common.o
script_agrees common.o <<<'SECTIONS { .stack 0x1000 : { . += 16; } .tag : { LONG(1) } last = .; }'
# One may come between a symbol and the code that it marks, which harms nothing.
sections tag.s <<<'.tag a 3 1'
compile reader.s <<<$'.data\n.quad code_start'
script_agrees a.o tag.o reader.o <<<'SECTIONS {
  .rodata 0x1000 : { *(.rodata) } code_start = .; .code : { *(.text) } .data : { *(.data) } }'

# One that is given an address takes no other section along.
script_agrees a.o --section-start=.rodata=0x9000 <<<'SECTIONS { .text 0x1000 : { *(.text) } }'

script_refused a.o <<<'MEMORY { ram : o = 4K, l = 4K } SECTIONS { .data : { *(.data) } >ram }'
expect_message 'no memory region is specified for \.text; it is an orphan'

# gnu-efi's script knows the dynamic relocations only by the names that GNU ld gives them.
compile pointer.s <<<$'.data\n.balign 8\nself: .quad self'
echo 'SECTIONS { .data : { *(.data) } .rela : { *(.rela.data*) *(.rela.got) } }' >efi.ld
link_raw efi.so -shared pointer.o -T efi.ld
expect_equal "$(section_size efi.so .rela)" 24
sed -i 's/\*(.rela.data\*)/first = .;/; s/\*(.rela.got)/& last = .;/' efi.ld
link_raw efi.so -shared pointer.o -T efi.ld
expect_equal $(($(symbol_address efi.so last) - $(symbol_address efi.so first))) 24
