# An FDE may give a fixed address with no relocation. One for a misspelt name is an error.
# needs: eh-frame
# frame NAME ENCODING ADDRESS: an object whose only FDE is for 16 bytes at that address.
frame() {
  compile "$1.s" <<END
.text; .globl _start; _start: nop
.weak optional
.section .eh_frame, "a"
cie: .4byte 2f - 1f; 1: .4byte 0; .byte 1; .asciz "zLR"; .byte 1, 0x7c, 8, 2, 0xff, $2; .balign 4; 2:
.4byte 2f - 1f; 1: .4byte 1b - cie, $3, 16; .byte 0; .balign 4; 2:
END
}
frame rom 0x03 0x5000
link_raw partial.o -r rom.o
for object in rom.o partial.o; do
  waiving eh-frame link_raw image $object --eh-frame-hdr
  expect 'FDE .* pc=0*5000\.\.0*5010' command readelf --debug-dump=frames image
  expect 'initial_location: 0x5000$' llvm-readelf-22 --unwind image
done

frame discarded 0x03 0
frame relative 0x1b 0x5000
frame weak 0x03 optional
for object in discarded.o relative.o weak.o; do
  link_raw image $object --eh-frame-hdr
  expect_no FDE command readelf --debug-dump=frames image
done

frame misspelt 0x03 _strat
refused link_raw other misspelt.o
expect_message 'undefined symbol: _strat' '\.eh_frame'
as_lld link_raw other misspelt.o
