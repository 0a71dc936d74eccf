# A script may order and align thread-local sections as it likes, but not mix them with others.
# needs: glibc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.c <<'EOF'
#include <assert.h>
__thread int small = 7;
__thread int strict __attribute__((section(".strict"), aligned(0x20000))) = 8;
__thread char zeros[100];
int main(void) {
  for (int i = 0; i < 100; i++)
    assert(zeros[i]++ == 0);
  int *volatile pointer = &strict;
  assert(small == 7 && strict == 8 && (unsigned long)pointer % 0x20000 == 0);
}
EOF
link main -static main.o -Wl,--verbose | script_between_rules >default.ld
run ./main
for edit in '/^ *\.tdata /{h;d}; /^ *\.tbss /G' 's/\.tdata :/.tdata ALIGN(4) :/'; do
  sed "$edit" default.ld >script.ld
  link main -static main.o -Wl,-T,script.ld
  run ./main
done

sections a.s <<'EOF'
.tdata awT 8 4
.tbss awT0 8 4
.data aw 8 4
EOF
script_refused a.o <<<'SECTIONS { .data : { *(.tdata) *(.data) } }'
expect_message 'a\.o:\(\.data\) is not thread-local, but is in \.data, .* a\.o:\(\.tdata\)'
script_refused a.o <<<'SECTIONS { .tdata 0x2000 : { *(.tdata) } .tbss 0x1000 : { *(.tbss) } }'
expect_message '\.tbss, at 0x1000, starts before the end of \.tdata'

# An empty one is harmless among others.
sections b.s <<'EOF'
.unused awT 0 4
.bss aw0 8 4
EOF
echo 'SECTIONS { .bss 0x1000 : { *(.unused .bss) } end = .; }' >script.ld
link_raw out -e 0 b.o -T script.ld
expect_no TLS readelf -l out
expect_equal "$(symbol_address out end)" $((0x1008))

# An empty section at the end of the initialised data does not take PT_TLS beyond what is loaded.
sections ragged.s <<<$'.tdata awT 3 1\n.tdata.none awT 0 8'
echo 'SECTIONS { .tdata 0x10000 : { *(.tdata) } }' >ragged.ld
link_raw ragged -e 0 ragged.o -T ragged.ld
expect 'TLS +(0x[0-9a-f]+ ){3}0x0+3 ' readelf -l ragged
