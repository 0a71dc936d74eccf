# Orphans leave a vector table first, stay out from between a symbol and the section that it marks,
# and are loaded where the section that they follow would be.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.vectors a 16 4
.text ax 16 4
.hooks aw 8 4
.table.items a 8 4
.tag a 3 1
.settings aw 8 4
.spare aw0 8 4
.data aw 0 1
EOF
memory='MEMORY { rom (rx) : o = 0x4000, l = 4K  ram (rw) : o = 0x20000, l = 4K }'
at() { symbol_address out "$1"; }
load_address() { echo $((0x$(objdump -hw out | awk -v name="$1" '$2 == name { print $5 }'))); }
place() {
  cat >script.ld
  link_raw out -e 0 -T script.ld a.o "$@"
}

# A writable member does not make the first section data that constants would precede.
for name in .text .flash; do
  place --build-id <<<"$memory SECTIONS { $name : { *(.vectors) *(.text) *(.hooks) } >rom }"
  expect_equal "$(at a_vectors)" $((0x4000))
done
# Nor does a table that is not declared const yield to code.
place <<<"$memory SECTIONS { .hooks : { *(.hooks) } >rom .settings : { *(.settings) } >ram AT>rom }"
expect_equal "$(at a_hooks)" $((0x4000))
expect_true "$(at a_text) < 0x5000"
# Nor does one that has an address in place of a region.
place <<<"$memory SECTIONS { .text 0x4400 : { *(.vectors .text) } .hooks 0x20000 : AT(0x4800) { *(.hooks) } }"
expect_true "$(at a_tag) > 0x4400 && $(load_address .settings) == 0x4808"
# Nor does one that comes after an empty section of the orphan's kind, or after a boot header.
for name in .interp .rodata; do
  place --build-id <<<"$memory SECTIONS { $name : { *(.nothing) } >rom .boot : { KEEP(*(.table.items)) } >rom }"
  expect_equal "$(at a_table_items)" $((0x4000))
done
place --build-id <<<"$memory SECTIONS { .header : { *(.table.items) } >rom .text : { *(.vectors) *(.text) } >rom }"
expect_equal "$(at a_vectors)" $((0x4008))
# Under one pattern, the linker's own sections follow those of the inputs.
place --build-id <<<'SECTIONS { .all 0x4000 : { *(.vectors .note*) } }'
expect_equal "$(at a_vectors)" $((0x4000))

# .tag has an odd size, yet the symbols stay aligned.
compile reader.s <<<$'.section .readers\n.dc.a __items_start'
place reader.o <<EOF
$memory SECTIONS {
  .text : { *(.vectors .text) } >rom
  .rodata : { } >rom
  constants_end = .;
  __items_start = .;
  .table.items : { *(.table.items) } >rom
}
EOF
expect_equal "$(at __items_start)" "$(at a_table_items)"
expect_equal "$(at constants_end)" "$(at a_tag)"
place <<EOF
$memory SECTIONS {
  .text : { *(.vectors .text .table.items) } >rom
  _etext = .;
  .data : AT(_etext) { *(.hooks) } >ram
}
EOF
expect_true "$(at _etext) >= $(at a_tag) + 3 && $(at _etext) % 4 == 0"

compile reader.s <<<$'.section .readers\n.dc.a __stop_items'
place reader.o <<'EOF'
SECTIONS {
  .text : { *(.vectors .text) }
  items : { *(.table.items) }
  . = ALIGN(4);
  __stop_items = .;
  .data : { *(.hooks) }
}
EOF
expect_equal "$(at __stop_items)" $(($(at a_table_items) + 8))

# An empty section passes on its address and its load address.
for script in \
  "$memory SECTIONS { .text : { *(.text) } >rom .data : AT(0x4800) { *(.data) } >ram }" \
  'SECTIONS { .text 0x4000 : { *(.text) } .data 0x20000 : AT(0x4800) { *(.data) } }'; do
  place <<<"$script"
  expect_equal "$(at a_hooks) $(load_address .hooks)" "$((0x20000)) $((0x4800))"
done

# The symbols that end a script cover the orphans, which would otherwise lie in the heap.
for ending in '_end = .;' '_ebss = .; /DISCARD/ : { *(.none) }'; do
  compile reader.s <<<$'.section .readers\n.dc.a '"${ending%% *}"
  place reader.o <<<"SECTIONS { .text 0x4000 : { *(.text) } .bss : { *(.bss) } . = ALIGN(8); $ending }"
  expect_true "$(at "${ending%% *}") >= $(at a_spare) + 8"
done

# Writable code is data that must be in RAM, and takes no other orphan to ROM.
sections b.s <<<'.in_ram awx 8 4'
place b.o <<<"$memory SECTIONS { .code : { *(.text) } >rom .vars : { *(.hooks) } >ram AT>rom }"
expect_true "$(at b_in_ram) >= 0x20000 && $(at a_settings) >= 0x20000"
# Zeros belong in RAM though the script ends in ROM.
place <<<"$memory SECTIONS { .vars : { *(.hooks) } >ram .code : { *(.text) } >rom }"
expect_true "$(at a_spare) >= 0x20000"
