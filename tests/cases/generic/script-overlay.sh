# The sections of an overlay share an address, load one after another, and may be kept apart.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.code ax 16 4
.one ax 20 4
.two ax 48 4
.after aw 4 4
EOF
compile bounds.s <<<$'.data\n.balign 4\n.long __load_start_one, __load_stop_one, __load_start_two'
script_agrees a.o bounds.o <<'EOF'
SECTIONS {
  .code 0x1000 : { *(.code) }
  OVERLAY 0x2000 : AT(0x4000) { .one { *(.one) } .two { *(.two) } }
  after = .;
  .data : AT(0x4100) { *(.after .data) }
}
EOF
script_agrees a.o bounds.o <<'EOF'
MEMORY { rom : o = 0x1000, l = 4K  ram : o = 0x8000, l = 4K }
SECTIONS {
  .code : { *(.code) } >rom
  OVERLAY : { .two { *(.two) } .one { *(.one) } } >ram AT>rom
  .data : { *(.after .data) } >ram AT>rom
}
EOF

compile crossing.s <<<$'.section .one, "ax"\n.long a_two'
script_refused a.o crossing.o <<<'SECTIONS {
  OVERLAY 0x2000 : NOCROSSREFS { .one { *(.one) } .two { *(.two) } } }'
expect_message 'crossing\.o.*from \.one to a_two in \.two'
script_refused a.o crossing.o <<<'NOCROSSREFS_TO(.two .one)'
expect_message 'cross reference'
echo 'NOCROSSREFS_TO(.one .two)' >allowed.ld
link_raw allowed -e 0 a.o crossing.o allowed.ld
