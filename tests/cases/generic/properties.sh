# The properties that all targets share: the largest stack, a mark that any object can set, and
# words of bits that all objects or any must have. A partial link changes nothing.
# note NAME.S RECORDS
note() {
  compile "$1" <<EOF
.section .note.gnu.property, "a", %note
.balign $WORD_SIZE
.long 4, 2f - 1f, 5
.asciz "GNU"
1: $2
2:
EOF
}
bits() { echo ".long $1, 4, $2; .balign $WORD_SIZE;"; }
stack() { echo ".long 1, $WORD_SIZE; .dc.a $1;"; }
note a.S "$(stack 0x30000) $(bits 0xb0000000 3) $(bits 0xb0000001 1) $(bits 0xb0008001 1)"
note b.S "$(stack 0x50000) .long 2, 0; $(bits 0xb0000000 6) $(bits 0xb0008001 4)"
note merged.S "$(stack 0x50000) .long 2, 0; $(bits 0xb0000000 2) $(bits 0xb0008001 5)"
wanted=$(section_bytes merged.o .note.gnu.property)

link_raw out -shared a.o b.o
expect_equal "$(section_bytes out .note.gnu.property)" "$wanted"
link_raw part.o -r b.o a.o
link_raw out -shared part.o
expect_equal "$(section_bytes out .note.gnu.property)" "$wanted"
link_raw out -shared a.o -z stack-size=0x70000
expect 'stack size: 0x70000' readelf -n out

note short.S '.long 1, 0'
refused link_raw refused -shared short.o
expect_message 'short\.o.*property'
