# The linker fills each kind of field with what the assembler does when it knows the value.
cat >fields.S <<'EOF'
#ifdef KNOWN
word = 0x1234abcd; half = -0x1234; long = -0x12345; short = 0xabc; tiny = 0x9a
#define PLT(name) name
#else
#define PLT(name) name@PLT
.globl back, ahead
#endif
.globl _start
_start: nopr
back: lg %r1,long(%r2,%r3); l %r1,short(%r2,%r3); lghi %r1,half; lgfi %r1,word
  larl %r1,ahead; lgrl %r1,back; brasl %r14,PLT(ahead); jg back; j ahead; bras %r14,PLT(back)
  bprp 5,ahead,back; bprp 5,PLT(back),PLT(ahead)
  .quad word, ahead-.; .long word, ahead-.; .short half, ahead-.; .byte tiny, 0
  .balign 8
#ifndef KNOWN
.section .text.ahead, "ax"
#endif
ahead: .quad 0
EOF
cc -c fields.S -Wa,--noexecstack -march=zEC12 -DKNOWN -o known.o
# The GNU assembler leaves no relocation on some of these.
clang-22 --target=s390x-linux-gnu -c fields.S -Wa,--noexecstack -march=zEC12
expect_no R_390 readelf -r known.o
for type in 8 12 16 20 32 64 PC{16,32,64} {PC,PLT}{12,16,24,32}DBL; do
  expect "R_390_$type " readelf -r fields.o
done
values=(--defsym={word=0x1234abcd,half=-0x1234,long=-0x12345,short=0xabc,tiny=0x9a})
link_raw fields fields.o "${values[@]}"
expect_equal "$(section_bytes fields .text)" "$(section_bytes known.o .text)"

refused link_raw bad fields.o "${values[@]}" --defsym={long=0x80000,short=0x1000}
expect_message 'R_390_20.*out of range' 'R_390_12.*out of range'

# A distance in halfwords reaches 4 GiB either way, and no odd address.
compile far.s <<<'.globl _start; _start: larl %r1,there'
link_raw far far.o -Ttext=0x10000 --defsym=there=0x10000fffe
expect_equal "$(section_bytes far .text | head -c 12)" c0107fffffff
refused link_raw bad far.o -Ttext=0x10000 --defsym=there=0x100010000
expect_message 'R_390_PC32DBL.*out of range'
refused link_raw bad far.o -Ttext=0x10000 --defsym=there=0x10001
expect_message 'R_390_PC32DBL.*(align|multiple)'
