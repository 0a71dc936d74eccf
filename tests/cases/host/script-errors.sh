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
region named rom|SECTIONS { .a : { *(.code) } >rom }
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

script_refused a.o <<<'MEMORY { rom : o = 0, l = 256 } SECTIONS { .text : { *(.small .code) } >rom }'
expect_message 'region rom.* overflowed by 64 bytes' ' 310  \.text$' ' 300  a\.o:\(\.code\)$'

overlap='SECTIONS { .a 0x1000 : { *(.code .small) } .b 0x1100 : { *(.variables) } }'
script_refused a.o <<<"$overlap"
expect_message 'addresses of \.b, 0x1100 to 0x1107, overlap those of \.a, 0x1000 to 0x1135'
link_raw overlapping -e 0 a.o -T script.ld --no-check-sections
script_refused a.o <<<"${overlap/0x1100 :/0x2000 : AT(0x1100)}"
expect_message 'load addresses of \.b.*overlap those of \.a'

script_refused a.o <<<'SECTIONS { .a : { *(.code) . += SIZEOF(.a); } }'
expect_message 'does not settle: \.a '
