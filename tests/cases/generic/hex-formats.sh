# Intel HEX and S-records are what objcopy makes of the ELF file, on each side of every limit that
# changes the kind of record.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.text ax 44 4
.rodata a 3 1
.data aw 37 1
.bss aw0 9 1
EOF
mkdir theirs

# like_objcopy CODE_ADDRESS DATA_LOAD_ADDRESS ENTRY
like_objcopy() {
  local format
  echo "SECTIONS { .text $1 : { *(.text) LONG(7) } .rodata : { *(.rodata) }
    .data 0x30000000 : AT($2) { *(.data) } .bss : { *(.bss) } }" >script.ld
  link_raw image.elf -T script.ld a.o -e "$3"
  for format in ihex srec; do
    link_raw "image.$format" -T script.ld a.o -e "$3" --oformat=$format
    (cd theirs && objcopy -O $format ../image.elf "image.$format")
    cmp "image.$format" "theirs/image.$format"
  done
}
like_objcopy 0x100 0xffdb 0
like_objcopy 0xfff0 0x2fff8 0xfff4
like_objcopy 0xffff0 0xffffdb 0xffff4
like_objcopy 0x8000000 0x80000 0x8000001
# The gap takes no room.
like_objcopy 0 0xffffff00 4
expect_true "$(wc -c <image.ihex) < 400"

echo 'OUTPUT_FORMAT(ihex)' >format.ld
waiving elf link_raw scripted -T script.ld -T format.ld a.o -e 4
cmp scripted image.ihex

# objcopy would cut this entry point to the 16 bits that the data needs.
like_objcopy 0x100 0x200 0x100
link_raw wide.srec -T script.ld a.o -e 0x12345678 --oformat=srec
expect '^S70512345678E6' cat wide.srec

refused link_raw bad -r a.o --oformat=srec
expect_message 'cannot be srec'
if ((WORD_SIZE == 8)); then
  sed -i 's/AT(0x200)/AT(0xffffffe0)/' script.ld
  refused link_raw bad -T script.ld a.o -e 0x100000000 --oformat=ihex
  expect_message '\.data is loaded at 0xffffffe0 to 0x10000000[47], but ihex holds' \
    'entry point is 0x100000000'
fi
