# PHDRS lists the segments outright: their types, flags, load addresses and sections.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.code ax 16 4
.constants a 20 4
.stray a 4 4
.variables aw 8 8
.per_cpu aw 8 8
.zeros aw0 64 8
EOF
compile note.s <<<$'.section .note.x, "a", %note\n.balign 4\n.long 4, 0, 1\n.asciz "abc"'
script_agrees a.o note.o <<'EOF'
PHDRS {
  headers PT_PHDR PHDRS;
  text PT_LOAD FILEHDR PHDRS FLAGS(5);
  per_cpu PT_LOAD;
  data PT_LOAD;
  note PT_NOTE;
  stack 0x6474e550 + 1 FLAGS(6);
}
SECTIONS {
  . = 0x100000 + SIZEOF_HEADERS;
  .code : { *(.code) } :text
  .notes : { *(.note.x) } :text :note
  .rodata : { *(.constants) } :text
  .per_cpu 0x180000 : AT(0x110000) { *(.per_cpu) } :per_cpu
  .variables 0x120000 : AT(0x120000) { *(.variables) } :data
  .zeros : { *(.zeros) }
}
EOF
# Everything but the file offset and the alignment. A target's attributes may stand anywhere.
table() {
  readelf -l "$1" | awk '$2 !~ /^0x/ { next } { $2 = $NF = "" }
    /ATTRIBUT/ { last = $0; next } { print } END { print last }'
}
expect_equal "$(table ours)" "$(table theirs)"

cat >script.ld <<'EOF'
PHDRS { all PT_LOAD; note PT_NOTE; }
SECTIONS { .notes : { *(.note.x) } :note  .code : { *(.code) }  .rest : { *(.*) } :all }
EOF
waiving section-mapped warned link_raw out -e 0 -T script.ld a.o note.o
expect_message '\.code is in no PT_LOAD'

script_refused a.o <<<'PHDRS { text PT_LOAD; } SECTIONS { .code : { *(.code) } :txet }'
expect_message 'no segment named txet'
script_refused a.o <<<'PHDRS { all PT_LOAD FILEHDR PHDRS; } SECTIONS { .code 0 : { *(.code) } :all }'
expect_message 'no room for the headers'
