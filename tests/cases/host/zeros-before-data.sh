# Zeroed sections read as zeros though data follows them on their page, or they are read-only.
compile main.s <<'EOF'
.globl _start
_start: lea zeros(%rip), %rdi
  mov $0x1800, %ecx
  xor %eax, %eax
  repe scasb
  setne %al
  add constant_zero(%rip), %eax
  add value(%rip), %eax
  lea -7(%rax), %edi
  mov $60, %eax
  syscall
.fill 0x2000, 1, 0xcc
.section .constant, "a", @nobits
constant_zero: .zero 4
.data
value: .long 7
.fill 0x100, 1, 0xff
.bss
zeros: .zero 0x1800
EOF
for start in 0x400000 '0x400000 + SIZEOF_HEADERS'; do
  for type in '' '(NOLOAD)'; do
    cat >script.ld <<EOF
SECTIONS {
  . = $start;
  .text : { *(.text) } .constant : { *(.constant) }
  . += 0xffc;
  .first : { *(.data) }
  . += 0x4000;
  .bss $type : { *(.bss) } .last : { LONG(-1) }
}
EOF
    link_raw main main.o -T script.ld
    run ./main
  done
done
