# A static probe's note keeps its place, its semaphore and .stapsdt.base from being collected. One
# in the group of an unused function goes with that.
# LLVM's readelf does not decode these notes.
# needs: gcc
compile main.c <<<'int main(void) { return 0; }'
compile probes.S <<'EOF'
.macro probe name
\name: nop
.pushsection .probes.\name, "aw", %progbits
semaphore_\name: .short 0
.popsection
.pushsection .note.stapsdt, "?", %note
.balign 4
.4byte 8, 2f - 1f, 3
.asciz "stapsdt"
1: .dc.a \name, base, semaphore_\name
.asciz "test", "\name", ""
2: .balign 4
.popsection
.endm
.section .stapsdt.base, "aG", %progbits, .stapsdt.base, comdat
base: .byte 0
.section .text.plain, "ax", %progbits
probe plain
.section .text.unused, "axG", %progbits, unused, comdat
probe unused
.section .text.used, "axGR", %progbits, used, comdat
probe used
EOF
link main main.o probes.o -Wl,--gc-sections
run ./main
expect_count 2 'Name: (plain|used)$' readelf -n main
expect_no unused readelf -ns main
base=$(printf %x "$(section_address main .stapsdt.base)")
for name in plain used; do
  place=$(printf %x "$(symbol_address main $name)")
  semaphore=$(printf %x "$(symbol_address main semaphore_$name)")
  expect "Location: 0x0*$place, Base: 0x0*$base, Semaphore: 0x0*$semaphore" readelf -n main
done
expect 'referenced by probes\.o:\(\.note\.stapsdt' \
  link main main.o probes.o -Wl,--gc-sections,--why-live=semaphore_plain
