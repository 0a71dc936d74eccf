# What an output section with nothing in it, or one that is not loaded, does to later addresses.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.code ax 12 4
.empty a 0 64
.kept_empty a 0 32
.first aw 4 4
.second aw 4 4
.unloaded - 4 1
EOF
script_agrees a.o <<'EOF'
SECTIONS {
  . = 0x1000;
  .code : { *(.code) }
  .kept_empty : { KEEP(*(.kept_empty)) }
  after_kept = .;
  .first : AT(0x8000) { *(.first) }
  .info (INFO) : { . += 16; }
  .gone 0x5000 : { *(.nothing) }
  .second : { *(.second) }
  .gap : { . += 4; }
  .idle : { . = ALIGN(. != 0 ? 4 : 1); }
  .only_symbols 0x1100 : { inside = .; }
  after_symbols = .;
  .literal : { LONG(1) }
  .unloaded 0 : { *(.unloaded) }
  after_unloaded = .;
  /DISCARD/ : { *(.empty) }
}
EOF
expect_no '\.(gone|idle|only_symbols)' readelf -S ours

# One without members takes no room in a region and passes on no load address, while one that is
# not loaded takes room if its members would be.
script_agrees a.o <<'EOF'
MEMORY { rom : o = 0x1000, l = 4K  ram : o = 0x20000, l = 4K }
SECTIONS {
  .code : { *(.code) } >rom
  .reserved (DSECT) : { *(.first) } >rom
  .after : { LONG(1) } >rom
  .veneers 0x20100 : AT(0x1800) { veneers = .; . = ALIGN(4); } >ram
  .second : { *(.second) } >ram
  /DISCARD/ : { *(.empty .kept_empty) }
}
EOF
