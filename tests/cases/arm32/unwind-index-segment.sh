# PT_ARM_EXIDX covers only the entries, and not the padding that a script puts around them, as
# picolibc's does.
compile main.s <<<'.globl _start; _start: .fnstart; .cantunwind; nop; .fnend'
echo 'SECTIONS { .text 0x10000 : { *(.text) }
  .index : { . = ALIGN(8); *(.ARM.exidx*) . = ALIGN(32); } }' >board.ld
link_raw main main.o -T board.ld
expect_equal "$(section_address main .index)" $((0x10004))
expect_equal "$(segments main EXIDX | cut -d' ' -f2-4)" "$((0x10008)) 8 8"
