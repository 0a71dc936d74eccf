# What cannot be encoded is refused, with its place in the input, whatever has shrunk before it.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
refuse() {
  llvm_assemble bad.s <<<"function _start; call _start; $1; .data; .globl value; value: .quad 0"
  refused link_raw bad bad.o "${@:2}"
  expect_message 'bad\.o:\(\.text\+0x8\)'
}
refuse 'lui a0, %hi(value)' -Tdata=0x7ffff800
expect_message 'R_RISCV_HI20 out of range' value
refuse 'lla a0, value' -Tdata=0x100000000
expect_message 'R_RISCV_PCREL_HI20 out of range'
refuse 'call far' --defsym far=0x100000000
expect_message 'R_RISCV_CALL_PLT out of range'
refuse 'jal far' --defsym far=0x10001
expect_message 'R_RISCV_JAL is misaligned'
refuse 'lui a0, %hi(value)' -pie
expect_message 'R_RISCV_HI20.*-fPI'
refuse 'lla a0, value' -shared
expect_message 'recompile with -fPIC'
refuse 'auipc a0, %got_pcrel_hi(value + 8)'
expect_message 'R_RISCV_GOT_HI20.*addend'
refuse '.reloc ., R_RISCV_PCREL_LO12_I, _start; .word 0x13'
expect_message 'R_RISCV_PCREL_LO12_I lacks the relocation'
refuse '.reloc ., R_RISCV_PCREL_LO12_I, value; .word 0x13'
expect_message 'R_RISCV_PCREL_LO12_I lacks the relocation'
refuse '.reloc ., R_RISCV_SUB_ULEB128, value; .word 0'
expect_message 'R_RISCV_SUB_ULEB128 lacks the relocation'
refuse '.reloc ., R_RISCV_ALIGN, 62; nop'
expect_message 'R_RISCV_ALIGN.*padding'

llvm_assemble overlap.s <<<'function _start; call _start; .reloc _start + 6, R_RISCV_ALIGN, 2'
refused link_raw bad overlap.o
expect_message 'overlap\.o:\(\.text\+0x6\).*overlaps'
llvm_assemble removed.s <<<'function _start; call _start; .reloc _start + 4, R_RISCV_32, _start'
refused link_raw bad removed.o
expect_message 'removed\.o:\(\.text\+0x4\).*bytes that relaxation removes'

# Half a pair whose symbol does not exist, in a section that nothing scans.
llvm_assemble lone.s <<<'function _start; .section .debug_x; .reloc ., R_RISCV_SUB_ULEB128, _start; .byte 0'
printf '\xff\xff\xff\x7f' | overwrite lone.o .rela.debug_x 12
refused link_raw bad lone.o
expect_message 'lone\.o.*unknown symbol 2147483647'
