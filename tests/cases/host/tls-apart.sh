# Thread-local sections with another between them are refused, naming the input that strays.
compile start.s <<<'.globl _start; _start: .section .tdata, "awT"; .byte 1; .data; .byte 2'
compile stray.s <<<'.section .stray, "awT"; .byte 3'
echo 'SECTIONS { .tdata : { *(.tdata) } .data : { *(.data) } .late : { *(.stray) } }' >script
refused link_raw out -T script start.o stray.o
expect_message 'must be adjacent, but \.data comes before \.late, .* stray\.o:\(\.stray\)'
