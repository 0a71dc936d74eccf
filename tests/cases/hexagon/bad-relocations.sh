# A type or an opcode that cannot be linked is named, with its place.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
bad() {
  compile bad.s <<<"$1"
  retype bad.o 0 "$2"
  refused link_raw out bad.o --defsym x=0 --defsym _SDA_BASE_=0 -e 0
  expect_message "bad\\.o:\\(\\.text\\+0x0\\).*$3"
}
bad 'r0.l = #LO(x)' 200 'unknown relocation type 200'
bad 'r0.l = #LO(x)' 32 'R_HEX_COPY is for the dynamic loader'
bad $'r0.l = #LO(x)\nnop' 13 'R_HEX_HL16.*instruction'
bad 'r0.l = #LO(x)' 23 'R_HEX_16_X.*instruction'
bad 'r0.l = #LO(x)' 43 'R_HEX_GOT_16.*instruction'
bad 'r0.l = #LO(x)' 11 'R_HEX_GPREL16_2.*instruction'

compile ifunc.s <<'EOF'
.type chooser, @gnu_indirect_function
chooser: call chooser@PLT
EOF
refused link_raw out ifunc.o -e 0
expect_message 'ifunc\.o:\(\.text\+0x0\).*chooser.*IFUNC'
