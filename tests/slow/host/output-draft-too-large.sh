# An output that must be drafted in memory, and does not fit there, is refused with its size.
compile main.c -g <<<'void _start(void) {}'
echo 'SECTIONS { .text : { *(.text) . += 1 << 32; } }' >gap.ld
ulimit -v $((1 << 20))
refused link_raw main main.o -T gap.ld --gdb-index
expect_message 'main: out of memory for a draft of 4[0-9]{9} bytes'
