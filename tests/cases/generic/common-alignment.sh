# Code relies on the alignment of its common symbol, which a definition elsewhere may lack.
# AMDGPU's assembler drops that alignment.
# needs: libc
compile common.s <<<'.comm buffer, 8, 64'
define() { printf '.data\n.balign %s\n.zero %s\n.globl buffer\nbuffer: .zero 8\n' "$2" "$3" | compile "$1.s"; }
define aligned 64 128
define loose 16 64
define displaced 64 8

link_raw out -e 0 common.o aligned.o
warned link_raw out -e 0 common.o loose.o
expect_message 'common\.o: common symbol buffer is aligned to 64 bytes, .* loose\.o only to 16'
warned link_raw out -r displaced.o common.o
expect_message 'displaced\.o only to 8'
as_lld link_raw out -e 0 common.o loose.o
