# A library leaves its addresses to the loader, and code for a fixed address is refused.
compile library.s <<'EOF'
.globl open, closed
.hidden closed
  r0 = memw(r1 + ##open@GOT)
  r0 = memw(r1 + ##closed@GOT)
  call closed@PLT
  jump ##open
.data
open: .word open + 4
closed: .word closed + 8
EOF
link_raw library.so -shared library.o
closed=$(symbol_address library.so closed)
expect 'R_HEX_32 .*open \+ 4$' readelf -r library.so
expect 'R_HEX_GLOB_DAT .*open' readelf -r library.so
expect "R_HEX_RELATIVE +$(printf %x "$closed")\$" readelf -r library.so
expect "R_HEX_RELATIVE +$(printf %x $((closed + 8)))\$" readelf -r library.so
expect_count 1 JMP_SLOT readelf -r library.so

# not_in KINDS TYPE CODE
not_in() {
  compile fixed.s <<EOF
$3
.section .sdata, "aw"
.globl data
data: .word 0
.section .tdata, "awT"
local: .word 0
EOF
  for kind in $1; do
    refused link_raw out "$kind" fixed.o -e 0
    expect_message "fixed\\.o:\\(\\.text\\+0x0\\): relocation R_HEX_$2 .*-fPIC"
  done
}
not_in '-shared -pie' 32_6_X 'r0 = ##data'
not_in '-shared -pie' LO16 'r0.l = #LO(data)'
not_in '-shared -pie' GPREL16_2 'r0 = memw(gp + #data)'
not_in '-shared -pie' IE_32_6_X 'r0 = memw(##local@IE)'
not_in -shared TPREL_32_6_X 'r0 = ##local@TPREL'
not_in -shared B32_PCREL_X 'r0 = add(pc, ##data@PCREL)'
