# Code from -msdata=eabi reaches each variable from r13, r2 or r0, as its output section demands.
# shellcheck source=../../support/ppc32.sh
source "$TOP/tests/support/ppc32.sh"
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
start_file -mbig
eabi=(-O1 -fno-pie -meabi -msdata=eabi -G16 -fcommon -fno-asynchronous-unwind-tables)
compile main.c "${eabi[@]}" <<'EOF'
int one = 1, common[4];
static volatile short zero;
extern const int ten, table[3];
extern int missing __attribute__((weak));
char large_data[70000] = {1}, large_common[70000];
int main(void) {
  common[3] += one + zero;
  return *(volatile int *)&common[3] + ten + table[2] + (&missing ? 50 : 0);
}
EOF
compile constants.c "${eabi[@]}" <<'EOF'
const int ten = 10, table[3] = {5, 6, 7};
const char large_constant[70000] = {1};
EOF
for name in one common ten missing; do expect "R_PPC_EMB_SDA21.* $name" readelf -r main.o; done
objects=(start.o main.o constants.o)
for option in --gc-sections --no-gc-sections; do
  link_raw main -G16 $option "${objects[@]}"
  expect_equal "$(exit_status ./main)" 18
done
expect_equal "$(symbol_address main _SDA2_BASE_)" $(($(section_address main .sdata2) + 0x8000))
link_raw joined.o -r "${objects[@]}"
link_raw main -G16 joined.o
expect_equal "$(exit_status ./main)" 18

# -G says which commons are small.
refused link_raw far -G8 --sort-common "${objects[@]}" -T <(echo 'SECTIONS {
  .text 0x10000000 : { *(.text .rodata) } .sdata2 : { *(.sdata2) }
  .sdata 0x10100000 : { *(.sdata) } .sbss : { *(.sbss) } .bss 0x10200000 : { *(.bss COMMON) } }')
expect_message 'main\.o.*R_PPC_EMB_SDA21 out of range.*-G' "'common'"
refused link_raw moving -pie main.o constants.o -e main
expect_message 'main\.o.*R_PPC_EMB_SDA21.*-no-pie'

# The linker makes a word of small data for each address that @sdai16 or @sda2i16 asks for.
compile slots.s <<'EOF'
.globl main
.balign 4
main:
  lwz 4,far@sdai16(13); lwz 3,0(4)
  lwz 4,far+4@sdai16(13); lwz 5,0(4); add 3,3,5
  lwz 4,far@sdai16(13); lwz 5,0(4); add 3,3,5
  lwz 4,ten@sda2i16(2); lwz 5,0(4); add 3,3,5
  lwz 4,.Lletter@sda2i16(2); lbz 5,0(4); add 3,3,5
  blr
.data
.skip 0x20000
far: .long 1, 20
.section .rodata.str1.1, "aMS", @progbits, 1
.string "unused"; .string "unused"
.Lletter: .string "A"
EOF
link_raw slots start.o slots.o constants.o
expect_equal "$(exit_status ./slots)" $((1 + 20 + 1 + 10 + 65))
expect_equal "$(section_size slots .sdata)" 8
refused link_raw lost start.o slots.o constants.o -T <(echo 'SECTIONS { /DISCARD/ : { *(.sdata) } }')
expect_message 'discards \.sdata'

# The third area lies around address 0. A script may define the bases, or put an area in the middle
# of another section.
compile areas.s <<'EOF'
.globl main, a, b, c, d, e, f
.balign 4
main: .irp name, a, b, c, d, e, f
  lwz 3,\name@sda21(0); stw 3,\name+4@sda21(9); la 3,\name@relsda(5)
.endr
  lwz 3,c@sda2rel(2); lwz 3,b@sdarel(13)
.section .sdata, "aw"; a: .long 1, 2
.section .sbss, "aw", @nobits; b: .skip 8
.section .sdata2, "a"; c: .long 3, 4
.section .sbss2, "a"; d: .skip 8
.section .PPC.EMB.sdata0, "a"; e: .long 5, 6
.section .PPC.EMB.sbss0, "a"; f: .skip 8
EOF
for bases in '' '_SDA_BASE_ = 0x3010; _SDA2_BASE_ = 0x2020;'; do
  cat >areas.ld <<EOF
SECTIONS {
  .PPC.EMB.sdata0 0x100 : { *(.PPC.EMB.sdata0) } .PPC.EMB.sbss0 : { *(.PPC.EMB.sbss0) }
  .text 0x1000 : { *(.text) }
  .sdata2 0x2000 : { LONG(1) *(.sdata2) } .sbss2 : { *(.sbss2) }
  .sdata 0x3000 : { LONG(2) LONG(3) *(.sdata) } .sbss : { *(.sbss) } .bss : { *(.bss) }
  $bases
}
EOF
  expect_gnu_image link_raw gnu_ld start.o areas.o -T areas.ld
done
