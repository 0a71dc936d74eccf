# Differences between labels are those of the code after it has shrunk.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble main.s <<'EOF'
function _start
  .rept 40
  call36 _start
  .endr
end:
.macro both type, size, initial
  .reloc ., R_LARCH_ADD\type, end
  .reloc ., R_LARCH_SUB\type, _start
  .fill 1, \size, \initial
.endm
.irp name, .data, .unloaded
.section \name
  .byte end - _start
  .half end - _start
  .word end - _start
  .dword end - _start
  .uleb128 end - _start
  both 6, 1, 0x41
  both 24, 3, 0xff70
  both _ULEB128, 2, 0x00e1
.endr
EOF
link_raw main main.o
for section in .data .unloaded; do
  expect_equal "$(section_bytes main $section)" a0a000a0000000a000000000000000a001611000018102
done

assemble short.s <<'EOF'
function _start
.data
.reloc ., R_LARCH_ADD_ULEB128, _start + 128
.reloc ., R_LARCH_SUB_ULEB128, _start
.byte 0
.reloc ., R_LARCH_ADD_ULEB128, _start
.byte 0
EOF
refused link_raw bad short.o
expect_message 'R_LARCH_ADD_ULEB128.*no room for the value 128' 'R_LARCH_ADD_ULEB128.*paired'

# Line numbers and unwind tables are made of such differences.
compile lines.c -g -O1 -funwind-tables <<'EOF'
__attribute__((noinline)) void callee(void) { __asm__(""); }
void _start(void) { callee(); callee(); __asm__(""); }
void after(void) { callee(); }
EOF
link_raw lines lines.o --eh-frame-hdr
expect 'lines\.c:3' llvm-addr2line-22 -e lines "$(printf %x "$(symbol_address lines after)")"
start=$(symbol_address lines _start)
expect "$(printf 'pc=%08x\.\.\.%08x' "$start" $((start + $(symbol_size lines _start))))" \
  llvm-dwarfdump-22 --eh-frame lines
