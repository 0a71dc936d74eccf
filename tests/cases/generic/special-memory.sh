# SHF_GNU_MBIND sections of each kind of memory start a page and have a segment, after -r too.
# needs: gcc
compile fast.s <<<'.section .mbind.data, "awd", %progbits, 1; .globl fast; fast: .byte 1'
compile slow.s <<<'.section .mbind.data, "awd", %progbits, 5; .globl slow; slow: .byte 5'
compile more.s <<<'.section .mbind.data, "awd", %progbits, 1; .globl more; more: .byte 2'
compile main.c <<'EOF'
extern char fast, slow, more;
static char *volatile all[] = {&fast, &slow, &more};
int main(void) {
  return (long)all[0] % 4096 || (long)all[1] % 4096 || all[2] != all[0] + 1 || *all[1] != 5;
}
EOF
link_raw joined.o -r fast.o slow.o more.o
link main main.o fast.o slow.o more.o
link again main.o joined.o
for program in main again; do
  run ./$program
  expect 'GNU_MBIND\+0x1 .* 0x0+2 0x0+2 RW' readelf -l $program
  expect 'GNU_MBIND\+0x5 .* 0x0+1 0x0+1 RW' readelf -l $program
done

compile odd.s <<<'.section .mbind.data, "awd", %progbits, 4096; .byte 1'
refused link damaged main.o joined.o odd.o
expect_message 'impossible kind of memory'
