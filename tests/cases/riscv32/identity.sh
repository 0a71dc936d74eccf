# Flags and attributes are merged, and objects that cannot work together are refused.
object() { compile "$1.s" "${@:3}" <<<"$2"; }
object start '.globl _start; _start: nop' -march=rv32im
object bits nop -march=rv32ic_zbb
echo 'OUTPUT_ARCH(riscv) OUTPUT_FORMAT("elf32-littleriscv")' >format.ld
link_raw merged start.o bits.o format.ld
expect 'Class: +ELF32' readelf -h merged
expect 'Flags: +0x1, RVC, soft-float' readelf -h merged
expect 'arch: "rv32i2p1_m2p0_c2p0_zmmul1p0_zbb1p0"' readelf -A merged

object embedded nop -march=rv32e -mabi=ilp32e
object single nop -march=rv32if -mabi=ilp32f
object double nop -march=rv32ifd -mabi=ilp32d
refused link_raw bad start.o embedded.o single.o double.o
expect_message 'embedded\.o.*-mabi=ilp32e,.*start\.o.*-mabi=ilp32,' 'single\.o.*-mabi=ilp32f,' \
  'double\.o.*-mabi=ilp32d,'

object wide nop -march=rv64i -mabi=lp64
refused link_raw bad -m elf32lriscv start.o wide.o
expect_message 'wide\.o.*incompatible with RISC-V 32'
LC_ALL=C sed 's/rv32i/rv64i/' bits.o >mislabelled.o
refused link_raw bad start.o mislabelled.o
expect_message 'mislabelled\.o.*rv64i.*RISC-V 32'
