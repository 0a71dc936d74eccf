# In a debug section that passes 4 GiB, 32-bit DWARF goes first. What still overflows is explained.
compile start.s <"$TOP/tests/support/exit.s"
# unit NAME LENGTH OFFSET_DIRECTIVE SIZE: the section has no contents, so the files stay small.
unit() {
  compile "$1.s" <<EOF
.section .debug_info, "", @progbits
$2; .short 4; $3 .Llocations
.section .debug_loc, "", @nobits
.Llocations: .zero $4
EOF
}
unit wide '.long -1; .quad 10' .quad '5 << 30'
unit narrow '.long 6' .long 16
link_raw out start.o wide.o narrow.o
expect '100000000000000006000000040000000000$' section_bytes out .debug_info

unit huge '.long 6' .long '5 << 30'
refused link_raw bad start.o huge.o narrow.o
expect_message 'narrow\.o' '-gdwarf64'
