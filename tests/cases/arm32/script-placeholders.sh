# GNU ld's own sections, though empty, align the output sections that take them, and lead orphans.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile pointer.s <<<$'.section .vectors, "a"\n.long a_code'
sections a.s <<'EOF'
.code ax 6 2
.constants a 3 1
.variables aw 5 1
.stray aw 7 1
EOF
for name in .glue_7 .v4_bx .iplt .rel.iplt; do
  script_agrees pointer.o a.o <<<"SECTIONS { . = 0x102; .text : { *(.code) *($name) end = .; } }"
done
# With no .data, .igot.plt follows the code, and takes the data orphans along in their own region.
for segments in '' 'PHDRS { rom PT_LOAD; ram PT_LOAD; }'; do
  script_agrees pointer.o a.o <<EOF
MEMORY { rom : o = 0x1000, l = 4K  ram : o = 0x20000, l = 4K } $segments
SECTIONS {
  .text : { *(.vectors .code) } >rom ${segments:+:rom}
  .rodata : { *(.constants) } >rom ${segments:+:rom}
  .own_data : { *(.data .variables) } >ram ${segments:+:ram}
}
EOF
  expect_true "$(symbol_address ours a_stray) < $(symbol_address ours a_variables)"
done
