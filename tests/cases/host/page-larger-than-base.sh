# A page that is larger than the usual base address moves the program up, and not down to 0.
compile main.s <<'END'
.globl _start
_start: mov $60, %eax; xor %edi, %edi; syscall
.section .rodata; .byte 1
END
link_raw main main.o -z max-page-size=0x800000
expect "^0 $((0x800000)) " segments main LOAD
run ./main

# A common page that is larger than the target's maximum raises that.
link_raw main main.o -z common-page-size=0x4000
expect_true "$(section_address main .text) / 0x4000 > $(section_address main .rodata) / 0x4000"

# It cannot raise a maximum that is stated.
warned link_raw main main.o -z common-page-size=0x4000 -z max-page-size=0x1000
expect_message 'common-page-size exceeds'
run ./main
