# However small the code, a call to a fixed address may be out of reach.
compile main.s <<'END'
  .globl _start
_start: b fixed
  .section .rom, "ax"
  mov x0, 0; mov x8, 93; svc 0
END
link_raw main main.o --section-start=.rom=0x30000000 --defsym fixed=0x30000000
run ./main
link_raw main main.o --defsym fixed=0x30000000
expect 'adrp\s+x16, 30000000' objdump -d main
