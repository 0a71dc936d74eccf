# Code with Zcb and Zcmp runs once it is relaxed. NEWER_QEMU has those extensions.
cat >main.c <<'END'
static volatile unsigned char bytes[4] = {1, 2, 200, 4};
int small = 5;
__attribute__((noinline)) static int add(int a, int b) { return a * b + bytes[2] + small; }
__attribute__((noinline)) int sum(int n) { return n ? add(n, sum(n - 1)) % 97 + add(n, n) % 3 : 0; }
__attribute__((used)) static void begin(void) {
  register int status asm("a0") = sum(6);
  asm volatile("li a7, 93; ecall" : : "r"(status));
}
asm(".globl _start; _start: .option push; .option norelax; la gp, __global_pointer$; .option pop; tail begin");
END
clang-22 --target=riscv32-unknown-elf -march=rv32ima_zca_zcb_zcmp -Os -c main.c
link_raw main main.o
for mnemonic in 'cm\.popret' 'c\.mul' 'c\.jal'; do
  expect "$mnemonic" llvm-objdump-22 -d -M no-aliases main
done
expect_equal "$("$NEWER_QEMU" -cpu rv32,c=false,d=false,zfa=false,zca=true,zcb=true,zcmp=true main ||
  echo $?)" 52
