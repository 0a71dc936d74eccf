# HL16 fills two instructions, and 23_REG and 27_REG an iconst.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
checks pair.s <<'EOF'
.globl _start
_start:
  r1.h = #HI(x)
  r1.l = #0
  r2 = ##0x1234abcd
  same r1, r2
  pass
EOF
retype pair.o 0 13
link_raw pair pair.o --defsym=x=0x1234abcd
run ./pair

compile message.s <<<$'r16 = iconst(#x)\nr3 = iconst(#x+4)'
retype message.o 1 94
for base in 0 0x10000000; do
  link_raw message message.o -e 0 --defsym=_MSG_BASE_=$base --defsym=x=$base+0x7ffff8
  expect_equal "$(section_bytes message .text)" feffffb0e3ffffbf
done
link_raw plain message.o -e 0 --defsym=x=0x7ffff8
expect_equal "$(section_bytes plain .text)" feffffb0e3ffffbf
refused link_raw far message.o -e 0 --defsym=x=0x7ffffc
expect_message 'message\.o.*R_HEX_23_REG out of range'
refused link_raw moving -shared message.o --defsym=x=0
expect_message 'message\.o.*R_HEX_27_REG.*-fPIC'
