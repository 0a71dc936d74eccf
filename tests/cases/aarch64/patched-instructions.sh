# R_AARCH64_PATCHINST replaces an instruction, even a call that would need a thunk, if its symbol is
# defined.
assemble() { llvm-mc-22 -triple=aarch64 -filetype=obj -o "$1"; }
assemble main.o <<'END'
  .globl _start
  .weak off, unset
_start: mov x0, 1
1: bl trap
  .reloc 1b, R_AARCH64_PATCHINST, off
  .reloc ., R_AARCH64_PATCHINST, unset
  mov x0, 0
  mov x8, 93; svc 0
  .section .far, "ax"
trap: udf 0
END
assemble off.o <<<'.globl off; .set off, 0xd503201f'
link_raw main main.o off.o --section-start=.far=0x20000000
run ./main
link_raw main.so -shared main.o off.o
expect nop objdump -d main.so
expect_no 'off|unset' readelf -r main.so

assemble label.o <<<'.globl off; off: nop'
refused link_raw bad main.o label.o
expect_message 'PATCHINST.*off.*absolute or undefined'
