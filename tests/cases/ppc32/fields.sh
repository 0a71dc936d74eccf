# The linker fills each kind of field with what the assembler does when it knows the value.
cat >fields.S <<'EOF'
#ifdef KNOWN
word = 0x1234abcd; half = -0x1234; low = 0x7ff0; high = 0x1fffff0
#define HINTED(plain, hinted, type, to) hinted to
#else
#define HINTED(plain, hinted, type, to) .reloc ., R_PPC_REL14_BR##type, to; plain .
#endif
.globl _start, back, ahead
_start: nop
back: lis 3,word@h; lis 3,word@ha; ori 3,3,word@l; li 3,half
  ba high; bla low; beqa low
  b ahead; bl back; beq ahead; bne back
  HINTED(beq, beq+, TAKEN, ahead); HINTED(beq, beq-, NTAKEN, ahead); HINTED(bdnz, bdnz+, TAKEN, ahead)
  HINTED(beq, beq+, TAKEN, back); HINTED(beq, beq-, NTAKEN, back)
  addis 3,3,(ahead+0x18000-.)@ha; addis 3,3,(ahead+0x18000-.)@h; addi 3,3,(ahead-.)@l
  addpcis 3,(ahead+0x12348000-.)@ha; addpcis 4,(ahead-0x7654321-.)@ha
  .long word, ahead-.; .short half, ahead-.
#ifdef KNOWN
  .byte 0; .long word; .short half; .byte 0
  .local back, ahead
#else
  .byte 0; .reloc ., R_PPC_UADDR32, word; .long 0; .reloc ., R_PPC_UADDR16, half; .short 0; .byte 0
  .section .text.ahead, "ax"
#endif
ahead: nop
EOF
cc -c fields.S -Wa,--noexecstack,-mppc,-many -DKNOWN -o known.o
cc -c fields.S -Wa,--noexecstack,-mppc,-many -o fields.o
expect_no R_PPC readelf -r known.o
link_raw fields fields.o --defsym={word=0x1234abcd,half=-0x1234,low=0x7ff0,high=0x1fffff0}
expect_equal "$(section_bytes fields .text)" "$(section_bytes known.o .text)"

refused link_raw refused fields.o --defsym={word=0,half=0x10000,low=2,high=0x2000000}
expect_message 'fields\.o.*R_PPC_ADDR16\b.*range' 'R_PPC_ADDR24.*range' 'R_PPC_ADDR14.*(align|multiple)'

# Sixteen bits hold a signed or an unsigned number, but most instructions read them only one way.
compile signs.s <<<'.globl _start; _start: li 3,signed+1; ori 3,3,unsigned; lis 3,upper'
link_raw signs signs.o --defsym={signed=-0x8001,unsigned=0xffff,upper=0x8000}
expect_equal "$(section_bytes signs .text)" 386080006063ffff3c608000
refused link_raw bad signs.o --defsym={signed=0x7fff,unsigned=-1,upper=0x8000}
expect_message 'text\+0x2.* value 32768' 'text\+0x6.* value -1'
