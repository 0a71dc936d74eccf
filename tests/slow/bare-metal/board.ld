/* In the style of the scripts that chip vendors ship. */
ENTRY(_start)
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
  RAM (xrw) : ORIGIN = 0x20000000, LENGTH = 128K
}
__stack = ORIGIN(RAM) + LENGTH(RAM);
SECTIONS {
  .text : { *(.text .text.*) KEEP (*(.init)) KEEP (*(.fini)) . = ALIGN(4); } >FLASH
  .rodata : { *(.rodata .rodata.*) *(.eh_frame) . = ALIGN(4); } >FLASH
  .ARM.extab : { *(.ARM.extab*) } >FLASH
  .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } >FLASH
  .init_array : {
    PROVIDE_HIDDEN (__init_array_start = .);
    KEEP (*(SORT(.init_array.*))) KEEP (*(.init_array))
    PROVIDE_HIDDEN (__init_array_end = .);
  } >FLASH
  .fini_array : { KEEP (*(.fini_array*)) } >FLASH
  /* Calls between this code and that in flash need thunks. */
  .data : { *(.data .data.*) *(.in_ram) . = ALIGN(4); } >RAM AT>FLASH
  .bss : { __bss_start__ = .; *(.bss .bss.*) *(COMMON) . = ALIGN(4); __bss_end__ = .; } >RAM
  PROVIDE (end = .);
  ASSERT(end + 0x400 < __stack, "no room for the stack")
}
