# Rewrites keep the registers of instructions with APX's prefixes. Few processors can run those
# yet, so the result is compared with what the assembler makes of the intended code.
assemble() {
  { echo '.globl _start, x; .section .tbss,"awT",@nobits; x: .zero 8; .text; _start:' && cat; } |
    llvm-mc-22 -triple=x86_64 -filetype=obj -o "$1"
}
assemble before.o <<'EOF'
movq _start@GOTPCREL(%rip), %r25
movq x@gottpoff(%rip), %r16
movq x@gottpoff(%rip), %r31
addq x@gottpoff(%rip), %r26
leaq x@tlsdesc(%rip), %r28
addq x@gottpoff(%rip), %r9, %r20
addq %r17, x@gottpoff(%rip), %rcx
{nf} addq x@gottpoff(%rip), %r30
EOF
assemble after.o <<'EOF'
leaq _start(%rip), %r25
movq $x@tpoff, %r16
movq $x@tpoff, %r31
addq $x@tpoff, %r26
movq $x@tpoff, %r28
addq $x@tpoff, %r9, %r20
addq $x@tpoff, %r17, %rcx
{nf} addq $x@tpoff, %r30
EOF
for type in 4_GOTPCRELX 4_GOTTPOFF 4_GOTPC32_TLSDESC 6_GOTTPOFF; do
  expect "R_X86_64_CODE_$type" llvm-readelf-22 -r before.o
done
link_raw before before.o
link_raw after after.o
expect_equal "$(section_bytes before .text)" "$(section_bytes after .text)"

# GNU as marks movrs as a load that may be rewritten, but no lea has its form.
assemble shared.o <<'EOF'
.byte 0x0f, 0x38, 0x8b, 0x05
.reloc ., R_X86_64_CODE_4_GOTPCRELX, _start - 4
.long 0
EOF
link_raw shared shared.o
expect '^0f388b05' section_bytes shared .text
