# A microcontroller's script: regions, data that is copied from flash, a heap, a stack and orphans.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<'EOF'
.vectors a 64 64
.text.reset ax 20 4
.text.main ax 36 16
.rodata.table a 13 8
.data.count aw 5 4
.bss.buffer aw0 100 32
.retained aw 8 4
.stray_code ax 8 4
.stray_data aw 3 1
.stray_zeros aw0 9 8
.unwanted a 4 4
EOF
compile common.s <<<$'.comm small, 2, 2\n.data\n.balign 4\n.long provided, _estack'
script_agrees a.o common.o <<'EOF'
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 64K
  RAM (rwx) : org = 0x20000000, len = LENGTH(FLASH) / 4
}
REGION_ALIAS("CODE", FLASH);
_estack = ORIGIN(RAM) + LENGTH(RAM);
heap_size = DEFINED(heap_size) ? heap_size : 0x200;
PROVIDE(provided = _sdata + 1);
PROVIDE(unwanted = missing);
SECTIONS {
  .vectors : { KEEP(*(.vectors)) LONG(_estack) SHORT(image_size) BYTE(1) } >CODE
  .text : { *(.text .text.*) . = ALIGN(8); _etext = .; } >CODE =0xa1b2c3d4
  .rodata : ALIGN(32) { *(.rodata*) FILL(0x5566) . += 5; QUAD(-2) } >CODE
  _sidata = LOADADDR(.data);
  .data : { _sdata = .; *(.data .data.*) . = ALIGN(4); _edata = .; } >RAM AT>FLASH
  image_size = LOADADDR(.data) + SIZEOF(.data) - ORIGIN(FLASH);
  .bss : { _sbss = .; *(.bss .bss.*) *(COMMON) _ebss = .; } >RAM
  .retained (NOLOAD) : { *(.retained) } >RAM
  .heap : { . = ALIGN(8); end = .; . += heap_size; } >RAM
  .stack (COPY) : { stack_start = .; . += 0x400; } >RAM
  ASSERT(stack_start + 0x400 <= _estack, "no room for the stack")
  /DISCARD/ : { *(.unwanted) }
}
EOF
agrees_with_gnu_ld --defsym heap_size=0x40 -T script.ld a.o common.o
expect_equal "$(section_size ours .heap)" "$(section_size theirs .heap)"

link_raw direct.bin -e 0 -T script.ld a.o common.o --defsym heap_size=0x40 --oformat=binary
cmp direct.bin theirs.bin
echo 'OUTPUT_FORMAT(binary)' >format.ld
waiving elf link_raw direct.bin -e 0 -T script.ld -T format.ld a.o common.o
cmp direct.bin theirs.bin
refused link_raw bad -e 0 -T script.ld a.o common.o --oformat=tekhex
expect_message 'format tekhex'

usage=$(link_raw ours -e 0 -T script.ld a.o common.o --print-memory-usage)
expect_equal "$usage" "$(gnu_ld -o theirs -e 0 -T script.ld a.o common.o --print-memory-usage)"

# Regions attract by their attributes the sections that name none.
script_agrees a.o <<'EOF'
MEMORY { ram (w!x) : o = 0x9000, l = 4K  rom (rx) : o = 0x1000, l = 4K }
SECTIONS {
  .text : { *(.vectors .text .text.* .stray_code) } =0
  .data : { *(.data .data.* .stray_data .retained) }
  .rodata : { *(.rodata.* .unwanted) }
  .bss : { *(.bss .bss.* .stray_zeros) }
}
EOF

script_agrees a.o <<'EOF'
LD_FEATURE("SANE_EXPR")
MEMORY { ram : o = 0x9001, l = 4K  rom : o = 0x1000, l = 4K }
SECTIONS {
  .text : { *(.vectors .text .text.* .stray_code) SQUAD(-2) number = 4; } >rom
  .data : ALIGN_WITH_INPUT { *(.data .data.* .stray_data .retained) } >ram AT>rom
  .rodata (DSECT) : { *(.rodata.* .unwanted) }
  .bss : { *(.bss .bss.* .stray_zeros) } >ram
}
EOF
