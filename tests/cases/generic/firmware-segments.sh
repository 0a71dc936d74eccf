# Tools flash firmware by its segments, so those cover nothing that the script has left free: not
# the boot loader below the image, nor a gap within it.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.vectors a 16 4
.text ax 16 1
EOF
# expect_flashed 'START+SIZE...' ARGUMENT...
expect_flashed() {
  link_raw out -e 0 a.o "${@:2}"
  local address size ranges=()
  while read -r _ address size _; do
    ((size == 0)) || ranges+=("$(printf '%x+%x' "$address" "$size")")
  done < <(segments out LOAD)
  expect_equal "${ranges[*]}" "$1"
}
expect_script_flashes() {
  cat >script.ld
  expect_flashed "$1" -T script.ld
}

for base in 8004000 8004200; do
  expect_script_flashes $base+20 <<<"SECTIONS { . = 0x$base; .text : { *(.vectors .text) } }"
  expect_flashed $base+20 -Ttext=$base
done
expect_script_flashes '8000000+10 8004000+10' <<'EOF'
SECTIONS { .vectors 0x8000000 : { *(.vectors) } .text 0x8004000 : { *(.text) } }
EOF
expect_script_flashes '8000000+10 8000800+10' <<'EOF'
MEMORY { boot : o = 0x8000000, l = 1K  main : o = 0x8000800, l = 1K }
SECTIONS { .vectors : { *(.vectors) } >boot .text : { *(.text) } >main }
EOF
expect_script_flashes '8000000+10 8000400+10' <<'EOF'
MEMORY { rom : o = 0x8000000, l = 4K }
SECTIONS {
  .vectors : { *(.vectors) } >rom
  .settings (NOLOAD) : { . = ALIGN(0x400); } >rom
  .text : { *(.text) } >rom
}
EOF

# Headers that the script asks for are where it says.
echo 'SECTIONS { . = 0x8004000 + SIZEOF_HEADERS; .text : { *(.vectors .text) } }' >script.ld
link_raw out -e 0 a.o -T script.ld
expect "^0 $((0x8004000)) " segments out LOAD
