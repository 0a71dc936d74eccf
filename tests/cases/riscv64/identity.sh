# Flags and attributes are merged, and objects that cannot work together are refused.
object() { compile "$1.s" "${@:3}" <<<"$2"; }
object start '.attribute stack_align, 16; .globl _start; _start: nop' -march=rv64imafd
object bits '.attribute unaligned_access, 1; nop' -march=rv64gc_zbb_zba
object vendor '.attribute arch, "rv64i2p1_f2p0_d2p0_xtheadba1p0_svinval1p0"; nop'
echo data >blob
objcopy -I binary -O elf64-littleriscv blob blob.o
link_raw merged -m elf64lriscv blob.o start.o vendor.o bits.o
expect 'Flags: +0x5, RVC, double-float' readelf -h merged
expect 'arch: "rv64i2p1_m2p0_a2p._f2p._d2p._c2p0_.*zmmul1p0_zba1p0_zbb1p0_svinval1p0_xtheadba1p0"' \
  readelf -A merged
expect 'stack_align: 16' readelf -A merged
expect 'unaligned_access: Unaligned' readelf -A merged
expect "RISCV_ATTRIBUT +0x0*$(printf %x "$(section_offset merged .riscv.attributes)") " readelf -l merged

object soft nop -mabi=lp64
object stack '.attribute stack_align, 8; nop'
object zfinx nop -march=rv64i_zfinx -mabi=lp64
object a6c '.attribute 14, 1; nop'
object a6s '.attribute 14, 2; nop'
object a7 '.attribute 14, 3; nop'
link_raw atomic start.o a6s.o a7.o a6s.o
expect 'Value: 3' llvm-readelf-22 -A atomic
refused link_raw bad start.o soft.o stack.o zfinx.o a6c.o a7.o
expect_message 'soft\.o.*-mabi=lp64,.*start\.o.*-mabi=lp64d' 'stack\.o.*stack_align 8.*start\.o' \
  'zfinx\.o.*F and Zfinx' 'a7\.o.*atomic_abi 3.*a6c\.o'

object narrow nop -march=rv32gc -mabi=ilp32d
refused link_raw bad start.o narrow.o
expect_message 'narrow\.o'

object shadow '.attribute 16, 2; nop'
object temporary '.attribute 16, 3; nop'
object optional '.attribute 64, 1; nop'
object mandatory '.attribute 130, 1; nop'
link_raw good start.o shadow.o optional.o
link_raw good -e 0 temporary.o blob.o
refused link_raw bad start.o temporary.o mandatory.o
expect_message 'temporary\.o.*x3_reg_usage 3.*start\.o' 'mandatory\.o.*mandatory tag 130'

# Plain data has no calling convention, even if an assembler made it.
object table '.data; .byte 1' -mabi=lp64
link_raw good start.o table.o

llvm-mc-22 -triple riscv64 -mattr=+zcmp -filetype obj -o pushes.o <<<'.attribute arch, "rv64i_zcmp"; nop'
refused link_raw bad bits.o pushes.o
expect_message 'pushes\.o.*Zcd.*Zcmp'
