# Zeros end an .eh_frame, so a table that an unwinder reads has no padding between its sections.
compile first.s <<<'.section .eh_frame, "a"; .balign 4; .globl frames; frames:
  .section .rodata; .long 0; .text; .globl _start, _Unwind_Resume; _start: _Unwind_Resume: ret'
for name in f g; do
  compile $name.s <<<"$name: .cfi_startproc; .cfi_personality 0x1b, $name; ret; .cfi_endproc"
done
compile last.s <<<'.section .eh_frame, "a"; .long 0'
# count_records OUTPUT_SECTION: how many follow the label, up to the first zero.
count_records() {
  local bytes at count=0
  bytes=$(section_bytes main "$1")
  at=$(($(symbol_address main frames) - $(section_address main "$1")))
  while [[ ${bytes:2*at:8} != 00000000 ]]; do
    at=$((at + 4 + 0x${bytes:2*at:2})) count=$((count + 1))
  done
  echo $count
}

# The label's section is less aligned than the next, and starts at an odd word.
echo 'SECTIONS { .text : { *(.text) } .rodata : { *(.rodata) KEEP(*(.eh_frame)) } }' >script.ld
link_raw main first.o f.o g.o last.o -T script.ld
expect_equal "$(count_records .rodata)" 4

# Records grow by odd words when their code is over 2 GiB away.
echo 'SECTIONS { .text : { *(.text) } .eh_frame 0x100000000 : { KEEP(*(.eh_frame)) } }' >script.ld
link_raw main first.o f.o g.o last.o -T script.ld
expect_equal "$(count_records .eh_frame)" 4
