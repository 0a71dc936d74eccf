# -Map and --cref are in GNU ld's form.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.s <<'EOF'
.globl start, second
start: .long first, a_common_symbol_with_a_long_name
second: .byte 1
.comm a_common_symbol_with_a_long_name, 16, 1
.section .unused, "a"
.byte 2
.section .a_section_with_a_long_name, "aw"
.byte 3
EOF
compile first.s <<<$'.balign 8\n.globl first\nfirst: .long _Z4lastv, second'
compile last.s <<<$'.globl _Z4lastv\n_Z4lastv: .byte 4'
sections asked.s <<<'.text ax 2 1'
sections spare.s <<<'.text ax 2 1'
archive libparts.a asked.o first.o last.o spare.o
cat >script.ld <<'EOF'
MEMORY { rom (rx) : o = 0x1000, l = DEFINED(small) ? 8 : 4K  ram (w!x) : o = 0x9000, l = 4K }
SECTIONS {
  top = ORIGIN(ram) + 16;
  PROVIDE(unwanted = 3);
  .text : { *(.text
              .text.*) . = ALIGN(16); etext = .; LONG(5) FILL(0x1122) . += 3; } >rom =0xcc
  .nothing : { *(.nothing) }
  .an_output_with_a_long_name : { KEEP(*(.a_section*)) } >ram AT>rom
  .bss : { *(COMMON) } >ram
}
EOF
inputs=(-e start -u asked_text --gc-sections -T script.ld main.o libparts.a)
gnu_ld -o out "${inputs[@]}" -Map theirs.map --cref
link_raw out "${inputs[@]}" -Map ours.map --cref

# Empty sections and each linker's own are no part of the comparison, nor is the place of LOAD.
essence() { grep -vE '^(_GLOBAL_OFFSET|LOAD|$)| 0x0( |$)|\.comment|\.note' "$1"; }
diff <(essence theirs.map) <(essence ours.map) >differences || fail "$(<differences)"
expect_count 2 '^LOAD (main\.o|libparts\.a)$' cat ours.map
expect '^libparts\.a\(last\.o\) +libparts\.a\(first\.o\) \(last\(\)\)$' cat ours.map

link_raw out "${inputs[@]}" -M --cref | cmp - ours.map
expect_no 'Discarded|\.unused' link_raw out "${inputs[@]}" -M --no-print-map-discarded
expect '^_Z4lastv +libparts' link_raw out "${inputs[@]}" --cref --no-demangle
expect 'spare\.o\) +\(--whole-archive\)' link_raw out --whole-archive "${inputs[@]}" -M
mkdir maps
link_raw out "${inputs[@]}" -Map=maps --cref
link_raw out "${inputs[@]}" -Map=% --cref
cmp maps/out.map out.map

refused link_raw bad "${inputs[@]}" -Map=missing/map
expect_message 'cannot write the map to missing/map'
# The map is how one finds out what overfilled a region.
refused link_raw bad --defsym small=1 "${inputs[@]}" -Map=full.map
expect '^ \.text +0x0+1000 +0x9 main\.o' cat full.map

# Enough sections for several tasks.
seq 3000 | sed 's/.*/.section .text.&, "ax"\n.globl f&\nf&: .byte 0/' | compile many.s
link_raw out -e 0 many.o -M --threads=3 | awk '$2 ~ /^f[0-9]+$/ { print substr($2, 2) }' >order
seq 3000 | cmp - order
