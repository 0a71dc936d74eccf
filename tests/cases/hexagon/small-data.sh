# Every kind of small data is within the reach of gp, although larger accesses fill 300 KiB.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
start_file
compile bulk.s <<'EOF'
.section .sdata.8, "aw"
.zero 150 << 10
.section .sbss.4, "aw", @nobits
.zero 100 << 10
.section .sdata.2.bulk, "aw"
.zero 50 << 10
.data
.byte 1
.bss
.zero 1 << 20
.comm common1, 1, 1, 1
.comm common2, 2, 2, 2
.comm common4, 4, 4, 4
.comm common8, 8, 8, 8
.comm common_any, 8, 8, 16
EOF
for name in first second; do
  compile $name.s <<EOF
.globl $name
$name:
  r1:0 = CONST64(#0x100000002)
  r2 = CONST32(#0x1234567)
  r3 = CONST32(#$name)
  r0 = add(r0, r2)
  r0 = add(r0, r3)
  jumpr r31
EOF
done
compile main.c -fno-pic -fcommon -O0 <<'EOF'
char byte = 1, plain_byte;
short half = 2, plain_half;
int word = 3, plain_word;
long long pair = 4, plain_pair, zero = 0;
extern char common1, common_any;
extern short common2;
extern int common4;
extern long long common8;
long long first(void), second(void);
int main(void) {
  common1 = 1, common2 = 2, common4 = 3, common8 = 4, common_any = 5;
  plain_byte += 1, plain_half += 2, plain_word += 3, plain_pair += 4;
  return byte + half + word + pair + zero != 10 ||
         *(volatile char *)&common1 + common2 + common4 + common8 + common_any != 15 ||
         plain_byte + plain_half + plain_word + plain_pair != 10 ||
         first() != 0x101234569 + (int)first || second() != 0x101234569 + (int)second;
}
EOF
objects=(start.o bulk.o first.o second.o main.o)
link_raw main "${objects[@]}"
run ./main
expect_equal "$(symbol_address main _SDA_BASE_)" "$(section_address main .sdata)"
link_raw collected "${objects[@]}" --gc-sections
run ./collected

# With -G0 the plain commons stay behind all of .bss.
refused link_raw none "${objects[@]}" -G0
expect_message 'main\.o.*GPREL16_0 out of range.*-G0' plain_byte
