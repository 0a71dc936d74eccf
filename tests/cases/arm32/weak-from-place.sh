# AAELF32: to a relocation that counts from the place, an undefined weak symbol is at the place. So
# none is out of range, wherever the image lies.
compile weak.S <<'EOF'
.weak absent
.globl _start
_start: .reloc ., R_ARM_PREL31, absent
.word 0x80000008
.reloc ., R_ARM_REL32, absent
.word 4
.reloc ., R_ARM_LDR_PC_G0, absent
ldr r0, [pc, #-8]
.word absent
EOF
link_raw out weak.o -Ttext=0x80000000
expect_equal "$(section_bytes out .text)" 080000800400000008001fe500000000
