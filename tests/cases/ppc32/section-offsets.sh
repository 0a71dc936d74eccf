# @sectoff counts from the start of the output section. U-Boot uses it on a script's plain numbers.
compile before.s <<<'.data; .zero 0x18000'
compile main.s <<'EOF'
.globl _start
.balign 4
_start: .short inner@sectoff@l, inner@sectoff@h, inner@sectoff@ha, number@sectoff, _start@sectoff
.data; .long 0; inner: .long 0
EOF
for kind in -no-pie -pie; do
  link_raw main $kind before.o main.o --defsym=number=0x123
  expect_equal "$(section_bytes main .text)" 80040001000201230000
done
refused link_raw refused before.o main.o --defsym=number=0x8000
expect_message 'R_PPC_SECTOFF\b.*range'
refused link_raw refused -shared before.o main.o
expect_message 'R_PPC_SECTOFF\b.*number'

# Debug information is relocated without a layout when a message wants a source line.
compile odd.s <<<'.globl f; f: bl missing; .section .debug_line; .short f@sectoff'
refused link_raw refused odd.o
expect_message 'undefined.*missing'
