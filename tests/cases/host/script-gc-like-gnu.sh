# In a static link, --gc-sections keeps for a script no more than GNU ld does, unless it is used.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<<$'.text.one ax 1 1\n.text.two ax 2 1\n.text.three ax 4 1'
compile table.s <<'EOF'
.section .header, "a"
.long 7
.section .table, "a"
.long used
.section .text.dead, "ax"
.long unused
.section .fini_array, "aw", @fini_array
.quad __do_global_dtors_aux
.section .text.hook, "ax"
.globl __do_global_dtors_aux
__do_global_dtors_aux: call a_text_three
EOF
layout='MEMORY { rom : o = 0x1000, l = 4K }
  SECTIONS { .text : { KEEP(*(.header)) KEEP(*(.table)) *(.text*) *(.fini_array) } >rom }'
script_agrees --gc-sections a.o table.o <<<"HIDDEN(unused = a_text_two); used = a_text_one; $layout"
expect_no 'a_text_(two|three)' nm ours

# GNU ld would drop the program's own destructor too.
compile own.s <<<$'.section .fini_array, "aw", @fini_array\n.quad a_text_three'
link_raw kept -e 0 --gc-sections a.o table.o own.o -T script.ld
expect a_text_three nm kept

# GNU ld would drop what this symbol is computed from, and leave it a small number.
echo "unused = 0; between = a_text_two + 1; used = between; $layout" >computed.ld
link_raw computed -e 0 --gc-sections a.o table.o -T computed.ld --why-live=a_text_two >reasons
expect_equal "$(symbol_address computed used)" $(($(symbol_address computed a_text_two) + 1))
expect 'a symbol that a script computes from it is referenced by table\.o' cat reasons

# A header before the vector table does not bring back _start.
compile start.s <<<$'.globl _start\n_start: call missing'
echo "used = 1; $layout" >headed.ld
link_raw headed --gc-sections start.o a.o table.o -T headed.ld
expect_no _start nm headed
