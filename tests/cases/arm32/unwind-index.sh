# .ARM.exidx follows the order of the code, says nothing twice, and covers only what it should.
compile main.s <<'END'
  .macro function name, directive
  .section .text.\name, "ax"
  .globl \name
  .type \name, %function
\name:
  .fnstart
  \directive
  .ifnc \name, empty; nop; .endif
  .fnend
  .endm
  function f, ".save {r4, lr}"
  function e, ".save {r4, lr}"
  .section .text.d, "ax"
d: nop
  function c, ".save {r5, lr}"
  function b, ".save {r5, lr}"
  function empty, .cantunwind
  function a, .cantunwind
  .text
  .globl __aeabi_unwind_cpp_pr0
  __aeabi_unwind_cpp_pr0 = 0
END
# entries: the offset in .text and the second word of each, on one line.
entries() {
  readelf -u main | sed -nE 's/^0x([0-9a-f]+).*: (0x[0-9a-f]+).*/\1:\2/p' | paste -sd ' '
}
text='.text 0 : { *(SORT(.text.*)) }'
merged='0:0x1 4:0x808402b0 c:0x1 10:0x80a8b0b0 18:0x1'

# GNU ld's image keeps the entry of the empty function, which comes before its neighbour's.
echo "SECTIONS { $text .ARM.exidx : { *(.ARM.exidx*) } }" >layout.ld
link_raw main main.o -e a -T layout.ld
expect_equal "$(entries)" '0:0x1 4:0x808402b0 c:0x1 10:0x80a8b0b0 14:0x1 14:0x80a8b0b0 18:0x1'
# shellcheck disable=SC2034
LINKER=$(named_lld)

# The script gathers the pieces with one rule, with two, or not at all.
for index in '.ARM.exidx : { *(.ARM.exidx*) }' '.ARM.exidx : { *(.ARM.exidx.text.f) *(.ARM.exidx*) }' ''; do
  echo "SECTIONS { $text $index }" >layout.ld
  link_raw main main.o -e a -T layout.ld
  expect_equal "$(entries)" "$merged"
  read -r _ address size _ < <(segments main EXIDX)
  expect_equal "$address $size" "$(section_address main .ARM.exidx) 40"
done

link_raw kept main.o -e a -T layout.ld --emit-relocs
expect_equal "$(section_bytes kept .ARM.exidx)" "$(section_bytes main .ARM.exidx)"
expect_count 3 R_ARM_PREL31 readelf -r kept

link_raw main main.o -e a -T layout.ld --no-merge-exidx-entries
expect_equal "$(entries)" \
  '0:0x1 4:0x808402b0 8:0x808402b0 c:0x1 10:0x80a8b0b0 14:0x80a8b0b0 18:0x1'

link_raw main main.o -e c -T layout.ld --gc-sections
expect_equal "$(entries)" '0:0x808402b0 4:0x1'

link_raw main main.o -e c -u b -u e -T layout.ld --gc-sections --icf=all
expect_equal "$(entries)" '0:0x808402b0 4:0x80a8b0b0 8:0x1'

echo "SECTIONS { $text /DISCARD/ : { *(.ARM.exidx*) } }" >layout.ld
link_raw main main.o -e a -T layout.ld
expect_no EXIDX readelf -lS main
