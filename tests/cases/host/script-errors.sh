# A mistake in a script is shown with its line, its column and a caret.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.code ax 300 4
.small ax 10 1
.variables aw 8 8
EOF
script_refused a.o <<<$'SECTIONS {\n\t.text : { *(.code) . = 3 +; }\n}'
tab=$'\t'
expect_equal "$(messages)" "skald: error: script.ld:2:28: expected an expression, but found ';'
  $tab.text : { *(.code) . = 3 +; }
  $tab                          ^"

while IFS='|' read -r message script; do
  script_refused a.o <<<"$script"
  expect_message "script\.ld:[12]:[0-9]+: .*$message" '^ +\^$'
done <<'EOF'
expected '\}', but the text ends|SECTIONS { .a : { *(.code) }
expected ':'|SECTIONS { .a { *(.code) } }
expected a linker script command|SECTOINS { }
comment has no end|/* x
no closing quote|ENTRY("x)
not a number|x = 0x10000000000000000;
division by zero|x = 1 / (a_code - a_code);
undefined symbol.*nowhere|x = nowhere;
no output section named \.b|x = ADDR(.b);
no output section named \.cdoe|x = SIZEOF(.cdoe);
no output section named \.cdoe|x = ALIGNOF(.cdoe);
segment named txet|SECTIONS { .a : { *(.code) } :txet }
no input file b\.o|SECTIONS { .a : { b.o(.code) } }
ALIGN is neither an input file nor a command|SECTIONS { .a : { ALIGN(4) *(.code) } }
SROT is neither a sorting command|SECTIONS { .a : { *(SROT(.code)) } }
// begins no comment|SECTIONS { .a : { // *(.code) } }
// begins no comment|// a title
region named rom|SECTIONS { .a : { . += 16; } AT>rom }
region named rom|SECTIONS { .a : { *(.code) } >rom }
region named rom|x = ORIGIN(rom); SECTIONS { .a x : { *(.code) } }
exclude each other|SECTIONS { .a : ALIGN(4) ALIGN_WITH_INPUT { *(.code) } }
must be listed before d|PHDRS { d PT_LOAD; t PT_LOAD FILEHDR PHDRS; } SECTIONS { . = 4K; .a : { *(.code) } :t }
already is a memory region|MEMORY { m : o = 0, l = 1  m : o = 1, l = 1 }
no memory region is specified|MEMORY { m : o = 0, l = 1K } SECTIONS { .a : { *(.code) } }
not within region m|MEMORY { m : o = 1K, l = 1K } SECTIONS { .a 0 : { *(.code) } >m }
backwards in \.a, from 0x12c to 0x10|SECTIONS { .a : { *(.code) . = 16; } }
assertion failed: too big|SECTIONS { .a : { *(.code) } } ASSERT(SIZEOF(.a) < 9, "too big")
was discarded|SECTIONS { x = a_code + 1; /DISCARD/ : { *(.code) } }
cannot open absent\.ld|INCLUDE absent.ld
includes itself|INCLUDE script.ld
only two deep|SECTIONS { .a : { *(SORT(SORT(SORT(.code)))) } }
alignment may be at most|SECTIONS { .a : ALIGN(1 << 40) { *(.code) } }
does not fit in the address space|SECTIONS { .a -16 : { *(.code) } }
the location counter wraps|SECTIONS { .a 0 : { . = -16; *(.code) } }
larger than the limit|SECTIONS { .a : { *(.code) . += 1 << 40; } }
EOF

# What takes no memory needs no region.
echo 'SECTIONS { .a : { *(.none) } >rom .b (INFO) : { *(.code) } >rom } NOCROSSREFS(.b .typo)' >unused.ld
warned link_raw out a.o -T unused.ld
expect_count 2 'warning: .*region named rom' messages
expect_message 'no output section named \.typo'

# Nor does a symbol that nothing uses.
echo 'other_core = ORIGIN(rom);' >unused.ld
warned link_raw out -e 0 a.o unused.ld
expect_count 1 'warning: .*region named rom' messages
compile user.s <<<$'.data\n.quad other_core'
refused link_raw bad -e 0 a.o user.o unused.ld

echo 'SECTIONS { /DISCARD : { *(.small) } }' >slash.ld
warned link_raw out a.o -T slash.ld
expect_message '/DISCARD is an output section like any other'

# Characters from a web page part words if they look like blanks, and are named otherwise.
printf 'SECTIONS\xe3\x80\x80{ \xef\xbb\xbf.a\xc2\xa0: { *(\xa0.code\xe2\x80\x89.small) } }' >blanks.ld
link_raw out a.o -T blanks.ld
expect_equal "$(section_size out .a)" 310
while IFS='|' read -r message script; do
  script_refused a.o < <(printf '%b' "$script")
  expect_message "script\.ld:1:[0-9]+: this is $message"
done <<'EOF'
a zero-width space \(U\+200B\)|SECTIONS { .a : { *(.code\xe2\x80\x8b) } }
a zero-width space|SECTIONS\xe2\x80\x8b { }
an invisible filler \(U\+3164\)|ENTRY(a_code\xe3\x85\xa4)
a soft hyphen|ENTRY(a_\xc2\xadcode)
a curly quote \(U\+201C\)|SECTIONS { .a : { *(\xe2\x80\x9c.code\xe2\x80\x9d) } }
a curly quote \(byte 0x93\)|SECTIONS { .a : { *(\x93.code\x94) } }
a dash|x = 3 \xe2\x80\x93 1;
EOF

for format in elf64-big elf64-littleaarch64 elf64-x86_64 'elf64-big, elf64-big, elf64-x86-64'; do
  script_refused a.o <<<"OUTPUT_FORMAT($format)"
  expect_message "cannot write the output format ${format%%,*};"
done
link_raw out -e 0 a.o -T script.ld -EL
link_raw out -e 0 a.o --oformat=elf64-x86-64-freebsd

script_refused a.o <<<'MEMORY { rom : o = 0, l = 256 } SECTIONS { .text : { *(.small .code) } >rom }'
expect_message 'region rom.* overflowed by 64 bytes' ' 310  \.text$' ' 300  a\.o:\(\.code\)$'

overlap='SECTIONS { .a 0x1000 : { *(.code .small) } .b 0x1100 : { *(.variables) } }'
script_refused a.o <<<"$overlap"
expect_message 'addresses of \.b, 0x1100 to 0x1107, overlap those of \.a, 0x1000 to 0x1135'
waiving segment-overlap link_raw overlapping -e 0 a.o -T script.ld --no-check-sections

# NOLOAD sections may share their start, like the members of a union.
shared='SECTIONS { .c 0x1000 : { *(.code) } .a 0x8000 (NOLOAD) : { *(.small) }
  .b ADDRESS (NOLOAD) : { *(.variables) } }'
script_agrees a.o <<<"${shared/ADDRESS/0x8000}"
script_refused a.o <<<"${shared/ADDRESS/0x8008}"
script_refused a.o <<<"${overlap/0x1100 :/0x2000 : AT(0x1100)}"
expect_message 'load addresses of \.b.*overlap those of \.a'

script_refused a.o <<<'SECTIONS { .a : { *(.code) . += SIZEOF(.a); } }'
expect_message 'does not settle: \.a '
