# 31-bit s390 shares the machine's number, and is refused by name however it comes.
compile old.s -m31 <<<'.globl f; f: br %r14'
compile new.s <<<'.globl _start; _start: jg f'
archive libold.a old.o
refused link_raw bad old.o
expect_message 'old\.o: is for 31-bit s390, which skald does not support'
for input in old.o libold.a; do
  refused link_raw bad new.o $input
  expect_message 'old\.o\)?: is incompatible with s390x: it is for 31-bit s390'
done
refused link_raw bad -m elf_s390 old.o
expect_message '-m elf_s390 is for 31-bit s390'
echo 'OUTPUT_ARCH(s390:31-bit)' >old.ld
refused link_raw bad -T old.ld new.o --defsym=f=0
expect_message 's390:31-bit'

llvm-mc-22 -triple=s390x -filetype=obj -o literal.o <<<'.data; .reloc ., R_390_TLS_LE32, x; .long 0'
refused link_raw bad literal.o -e 0
expect_message 'R_390_TLS_LE32 is for 31-bit s390'
