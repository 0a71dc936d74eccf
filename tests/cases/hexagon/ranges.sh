# Each checked field takes the ends of its range, and refuses what is beyond them or misaligned.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
link_with() { link_raw out field.o -Ttext=0x1000000 -e 0 --defsym _SDA_BASE_=0x2000000 --defsym "x=$1"; }

# field CODE TYPE BASE LEAST GREATEST ALIGNMENT
field() {
  compile field.s <<<"$1"
  link_with $(($3 + $4 & 0xffffffff))
  link_with $(($3 + $5))
  rm out
  refused link_with $(($3 + $5 + $6))
  expect_message "field\\.o:\\(\\.text\\+0x0\\).*R_HEX_$2 out of range" "symbol 'x'"
  refused link_with $(($3 + $4 - $6 & 0xffffffff))
  (($6 == 1)) && return
  refused link_with $(($3 + $6 / 2))
  expect_message "field\\.o:\\(\\.text\\+0x0\\).*R_HEX_$2\\b.*(align|multiple)"
}
field '.byte x' 8 0 -128 255 1
field '.half x' 16 0 -32768 65535 1
field 'r0 = memb(gp + #x)' GPREL16_0 0x2000000 0 0xffff 1
field 'memh(gp + #x) = r0' GPREL16_1 0x2000000 0 0x1fffe 2
field 'r0 = memw(gp + #x)' GPREL16_2 0x2000000 0 0x3fffc 4
field 'memd(gp + #x) = r1:0' GPREL16_3 0x2000000 0 0x7fff8 8
field 'loop0(#x, #1)' B7_PCREL 0x1000000 -256 252 4

# The other branches reach the ends of their ranges directly, and go further through a thunk.
branch() {
  compile field.s <<<"$1"
  for distance in $((-1 << $2 - 1)) $(((1 << $2 - 1) - 4)); do
    link_with $((0x1000000 + distance))
    expect_equal "$(section_size out .text)" 4
    expect "$(printf '0x%x' $((0x1000000 + distance)))\\b" objdump -d out
  done
  link_with $((0x1000000 + (1 << $2 - 1) + 16))
  expect_equal "$(section_size out .text)" 12
  rm out
  refused link_with 0x1000002
}
branch 'call x' 24
branch 'if (p0) jump #x' 17
branch 'if (r0 != #0) jump:nt x' 15
branch '{ p0 = cmp.eq(r0, #1); if (p0.new) jump:nt #x }' 11
