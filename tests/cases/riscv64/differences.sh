# The distance between two labels is only known once the code between them has shrunk.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
llvm_assemble main.s <<'END'
function _start
first: .rept 10; call _start; .endr
second: .rept 40; call _start; .endr
third: ret

  .macro pair set, sub, directive, old
  .reloc ., R_RISCV_\set, second; .reloc ., R_RISCV_\sub, first; \directive \old
  .endm
  .macro table name, flags
  .section \name, "\flags"
  pair ADD8, SUB8, .byte, 1
  pair ADD16, SUB16, .half, 0x100
  pair ADD32, SUB32, .word, 0x10000
  pair ADD64, SUB64, .quad, 0x100000000
  pair SET6, SUB6, .byte, 0x7f
  pair SET8, SUB8, .byte, 0xff
  pair SET16, SUB16, .half, 0xffff
  pair SET32, SUB32, .word, 0xffffffff
  .uleb128 second - first, third - first
  .endm
  table .loaded, a
  table .debug_test,
END
link_raw main main.o
for section in .loaded .debug_test; do
  expect_equal "$(section_bytes main $section)" \
    "$(printf %s 29 2801 28000100 2800000001000000 68 28 2800 28000000 28 c801)"
done

# A ULEB128 keeps its length, whether that is too long or too short.
uleb() {
  llvm_assemble uleb.s <<END
function _start; .skip 128; end:
  .data; .reloc ., R_RISCV_SET_ULEB128, end; .reloc ., R_RISCV_SUB_ULEB128, _start; .byte $1
END
}
uleb '0x80, 0x80, 0'
link_raw long uleb.o
expect_equal "$(section_bytes long .data)" 808100
uleb 0
refused link_raw short uleb.o
expect_message 'uleb\.o:\(\.data\+0x0\).*R_RISCV_SET_ULEB128 has no room for the value 128'
