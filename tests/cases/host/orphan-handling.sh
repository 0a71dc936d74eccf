# Sections that no rule matches are placed, reported, dropped or kept apart on request.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
for stem in a b; do
  sections $stem.s <<<$'.code ax 4 4\n.stray a 4 4'
done
echo 'SECTIONS { .text 0x1000 : { *(.code .text) } .data : { *(.data .bss) } }' >script.ld
link_raw out -e 0 -T script.ld a.o b.o
expect_equal "$(section_address out .stray) $(section_size out .stray)" "$((0x1008)) 8"

warned link_raw out -e 0 -T script.ld a.o b.o --orphan-handling=warn
expect_message 'a\.o:\(\.stray\).*orphan' 'b\.o:\(\.stray\)'
expect_count 2 . messages
refused link_raw bad -e 0 -T script.ld a.o b.o --orphan-handling=error
link_raw out -e a_code -T script.ld a.o b.o --orphan-handling=error --gc-sections
link_raw out -e 0 -T script.ld a.o b.o --orphan-handling=discard
expect_no stray readelf -S out

link_raw out -e 0 -T script.ld a.o b.o --unique
expect_count 2 ' \.stray ' readelf -S out
link_raw out -e 0 -T script.ld a.o b.o '--unique=.co*'
expect_count 2 ' \.code ' readelf -S out
