# A file that cannot be linked is refused by name.
compile main.c <<<'int main(void) { return 0; }'
llvm-mc-22 -triple=aarch64 -filetype=obj -o other-machine.o <<<'nop'
llvm-mc-22 -triple=i386 -filetype=obj -o other-class.o <<<'nop'
llvm-mc-22 -triple=powerpc64 -filetype=obj -o other-order.o <<<'nop'
link executable -no-pie main.o
printf '\x89PNG\r\n\x1a\n\0\0\0\0' >picture.png
mkdir directory

for input in other-machine.o other-class.o other-order.o executable picture.png directory absent.o; do
  refused link_raw out -shared main.o "$input"
  expect_message "$input"
done
refused link_raw out -shared main.o -labsent
expect_message absent
