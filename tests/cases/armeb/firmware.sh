# Big-endian firmware is GNU ld's image, as BE32 and as BE8, where only instructions are reversed.
source "$TOP/tests/support/entry-functions.sh"
compile mixed.s -mcpu=cortex-r5 -mfloat-abi=soft <<'END'
.syntax unified
.globl _start
.arm; _start: .fnstart; .save {r4, lr}; bl thumb; ldr r0, =variable; .fnend; .ltorg
.thumb; .thumb_func; thumb: nop; movw r0, #:lower16:variable; .short 0x1122; .byte 3
.section .text.second, "ax"; .arm; b _start
.data; variable: .word thumb; .short 0x3344; .balign 4; .arm; nop @ Code for RAM
.globl __aeabi_unwind_cpp_pr0; __aeabi_unwind_cpp_pr0:
END
cat >board.ld <<'END'
OUTPUT_FORMAT("elf32-littlearm", "elf32-bigarm", "elf32-littlearm")
OUTPUT_ARCH(arm)
SECTIONS {
  .text 0x1000 : { *(.text*) LONG(0x55667788) SHORT(0x99aa) }
  .ARM.exidx : { *(.ARM.exidx*) }
  .data 0x8000 : AT(0x1100) { *(.data) }
}
END

# expect_gnu_image ARGUMENT...
expect_gnu_image() {
  link_raw ours -EB "$@"
  binutil ld.bfd -o gnu -EB "$@" 2>gnu.log
  expect_equal "$(readelf -h ours | sed -n "/BE8/=")" "$(readelf -h gnu | sed -n "/BE8/=")"
  objcopy -O binary ours ours.bin
  objcopy -O binary gnu gnu.bin
  cmp ours.bin gnu.bin
}
expect_gnu_image -T board.ld mixed.o
expect '^0000100d33440000e320f000$' section_bytes ours .data
expect_gnu_image -T board.ld mixed.o --be8
expect '^0000100d3344000000f020e3$' section_bytes ours .data

# Neither a raw image, nor stripping, nor a partial link before it changes that.
link_raw raw -EB -T board.ld mixed.o --be8 --oformat=binary
cmp raw gnu.bin
link_raw joined.o -r -x mixed.o
link_raw raw -EB -T board.ld joined.o --be8 --oformat=binary -s
cmp raw gnu.bin

# Linux's modules are partial links with --be8, and so are no fit input.
link_raw module.o -r --be8 mixed.o
binutil ld.bfd -o gnu.o -r -EB --be8 mixed.o
expect_equal "$(section_bytes module.o .text)" "$(section_bytes gnu.o .text)"
refused link_raw bad -EB -T board.ld module.o --be8
expect_message 'module\.o.*BE8 already'

entry_functions entries alpha beta gamma
expect_gnu_image -T secure.ld start.o entries.o --cmse-implib --out-implib=secure.lib
# GNU ld forgets to reverse the gateways.
link_raw secure -T secure.ld start.o entries.o --be8 --cmse-implib --in-implib=secure.lib
expect '^(7fe97fe9f.f7..b.){3}0{16}$' section_bytes secure .gnu.sgstubs

# These thunks hold their destination as data.
for processor in cortex-m0 cortex-m33; do
  secure_assemble far.s -mcpu=$processor <<<"$(functions _start) bl far
    .section .far, \"ax\"; $(functions far) nop; bx lr"
  secure_script far.ld '.far 0x20000000 : AT(0x10000100) { *(.far) }'
  expect_gnu_image -T far.ld far.o --be8
done

llvm-objcopy-22 --strip-symbol=\$t start.o bare.o
refused link_raw bad bare.o --be8
expect_message 'bare\.o: has no mapping symbols.*_start'
compile little.s -mlittle-endian <<<'.globl _start; _start: nop'
refused link_raw bad little.o --be8
expect_message '--be8 is not an option for ARM32;'
refused link_raw bad -m armelfb little.o
expect_message 'little\.o: is incompatible with ARM32 BE'
link_raw little -m armelfb -EL little.o

# Bitcode names its target too.
clang-22 --target=armeb-none-eabi -mcpu=cortex-r5 -flto -c -x c -o bitcode.o - <<<'void _start(void) {}'
link_raw compiled bitcode.o --be8
expect '\bbx\s+lr' objdump -d compiled
