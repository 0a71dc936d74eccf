# A program that reads its own headers has them loaded, even if its script leaves them no room.
# needs: glibc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.c <<'EOF'
__thread int per_thread = 7;
int main(void) { return per_thread != 7; }
EOF
for kind in -static -no-pie; do
  link main "$kind" main.o -Wl,--verbose | script_between_rules >default.ld
  sed 's/ + SIZEOF_HEADERS/ + 0x100000/' default.ld >script.ld
  link main "$kind" main.o -Wl,-T,script.ld
  run ./main
done
for option in -N -n; do
  link main -static main.o -Wl,$option
  run ./main
done
link main -pie main.o -Wl,--verbose | script_between_rules | sed 's/ + SIZEOF_HEADERS//' >script.ld
refused link bad -pie main.o -Wl,-T,script.ld
expect_message 'headers are not loaded; leave SIZEOF_HEADERS'

# __ehdr_start is the header or, to a weak reference, null.
compile strong.s <<<$'.data\n.balign 8\n.dc.a __ehdr_start'
compile weak.s <<<$'.weak __ehdr_start\n.data\n.balign 8\n.dc.a __ehdr_start'
echo 'SECTIONS { .data 0x80000 : { *(.data) } }' >script.ld
link_raw out -e 0 strong.o -T script.ld
expect "^0 $(symbol_address out __ehdr_start) " segments out LOAD
link_raw out -e 0 weak.o -T script.ld
expect '^0+$' section_bytes out .data
echo 'PHDRS { first PT_LOAD FILEHDR PHDRS; rest PT_LOAD; }
  SECTIONS { .data 0x80000 : { *(.data) } :rest }' >script.ld
link_raw out -e 0 strong.o -T script.ld
expect_true "$(symbol_address out __ehdr_start) >= 0x70000"
script_refused strong.o <<<'SECTIONS { .data 0 : { *(.data) } }'
expect_message '__ehdr_start, but the headers are not loaded'
script_refused strong.o <<<'MEMORY { rom : o = 0x84000, l = 4K } SECTIONS { .data : { *(.data) } >rom }'
expect_message '__ehdr_start, but the headers are not loaded'

# The headers start the first segment though no read-only data follows them.
sections code.s <<<'.text ax 16 4'
link_raw out -e 0 code.o -Ttext-segment=0x5000000
expect "^0 $((0x5000000)) " segments out LOAD
link_raw out -e 0 code.o --execute-only
expect 'LOAD .*   E 0x' readelf -l out
sections constants.s <<<'.rodata a 4 4'
link_raw out -e 0 code.o constants.o --execute-only -Ttext=0x80000
expect 'LOAD .*   E 0x' readelf -l out

# Android's loader is a library that finds its own base through PT_PHDR.
as_lld link_raw out.so -shared code.o
expect_count 1 . segments out.so PHDR
