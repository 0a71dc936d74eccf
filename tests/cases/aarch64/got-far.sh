# A load keeps its GOT slot if the layout puts sections beyond the reach of ADRP.
compile start.s <<'EOF'
.globl _start
_start: adrp x0, :got:status; ldr x0, [x0, :got_lo12:status]; ldr w0, [x0]; mov x8, 93; svc 0
.section .far, "aw"
status: .long 0
EOF
link_raw out start.o --section-start=.far=0x200000000
run ./out
echo 'SECTIONS { . = 0x400000; .text : { *(.text) } .got : { *(.got) }
  . = 0x200000000; .far : { *(.far) } }' >dot.ld
echo 'MEMORY { sram : o = 0x400000, l = 1M  dram : o = 0x200000000, l = 1M }
  SECTIONS { .text : { *(.text) } >sram .got : { *(.got) } >sram .far : { *(.far) } >dram }' >regions.ld
for script in dot.ld regions.ld; do
  link_raw out start.o -T "$script" --no-warn-rwx-segments
  run ./out
done
