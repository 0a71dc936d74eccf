# -r keeps addends in instructions, and the ties of .ARM.exidx to its code.
for name in first second; do
  compile $name.s <<END
  .syntax unified
  .macro use type, code:vararg
  .reloc ., R_ARM_\type, .text.near
  \code
  .endm
  .section .text.near, "ax"
  .skip 20
  .text
  .arm
  use CALL, .inst 0xebfffffe
  use CALL, .inst 0xfbfffffe
  use JUMP24, .inst 0xeafffffe
  use MOVW_ABS_NC, movw r0, 4
  use MOVT_ABS, movt r0, 4
  use ALU_PC_G0_NC, sub r0, pc, 8
  use ALU_PC_G1, sub r0, r0, 4
  use LDR_PC_G1, ldr r0, [r0, -4]
  use LDRS_PC_G1, ldrh r0, [r0, -4]
  .thumb
  use THM_CALL, .inst.w 0xf7fffffe
  use THM_CALL, .inst.w 0xf7ffeffe
  use THM_JUMP24, .inst.w 0xf7ffbffe
  use THM_JUMP19, .inst.w 0xf47faffe
  use THM_MOVT_ABS, movt r0, 4
  use THM_PC12, ldr.w r0, [pc, -4]
  use THM_PC8, ldr.n r0, [pc, 1020]
  use THM_JUMP11, .inst.n 0xe7fe
END
done
echo 'SECTIONS { .text 0x1234ff60 : { *(.text) *(.text.near) } }' >layout.ld
link_raw direct first.o second.o -e 0 -T layout.ld
link_raw joined.o -r first.o second.o
link_raw main joined.o -e 0 -T layout.ld
expect_equal "$(section_bytes main .text)" "$(section_bytes direct .text)"

compile filler.s <<<'.section .text.near, "ax"; .skip 0x8000'
refused link_raw bad.o -r filler.o first.o
expect_message 'first\.o.*R_ARM_MOVT_ABS.*leave this object out of -r'

compile thrower.cc <<<'void thrower() { throw 7; }'
compile catcher.cc <<<'void thrower(); int main() { try { thrower(); } catch (int n) { return n - 7; } }'
link_raw joined.o -r thrower.o catcher.o
link_cxx main joined.o -Wl,--gc-sections
run ./main
