# Little-endian objects link as big-endian ones do.
# shellcheck source=../../support/ppc32.sh
source "$TOP/tests/support/ppc32.sh"

# qemu has no 32-bit little-endian Linux, but runs such code from inside a 64-bit program.
start_file -mlittle
compile main.c -mlittle -O1 -fno-pie -meabi -msdata=eabi <<'EOF'
int one = 1, large[100] = {[99] = 20}, *pointer = &large[99];
extern const int ten;
int other(void);
int main(void) { return one + *pointer + ten + other(); }
EOF
compile other.c -mlittle -O1 -fpic <<'EOF'
extern int one;
__attribute__((section(".far"))) int other(void) { return 3 * one; }
__asm__(".pushsection .sdata2; .globl ten; ten: .long 10; .popsection");
EOF
cat >script.ld <<'EOF'
OUTPUT_FORMAT("elf32-powerpcle")
SECTIONS {
  .text 0x1000000 : { *(.text) } .sdata2 : { *(.sdata2) } .got : { *(.got) }
  .sdata : { *(.sdata) } .data : { *(.data .bss) }
  .far 0x5000000 : { *(.far) }
  /DISCARD/ : { *(.eh_frame) }
}
EOF
for option in --pic-veneer -EL; do
  link_raw main start.o main.o other.o -T script.ld $option
  expect 'little endian' readelf -h main
  objcopy -O binary -R .far main near.bin
  objcopy -O binary -j .far main far.bin
  binutil as -a64 -mlittle -o wrapper.o <<'EOF'
.abiversion 2
.section .near, "awx"; .incbin "near.bin"
.section .far, "ax"; .incbin "far.bin"
EOF
  binutil ld -m elf64lppc --no-warn-rwx-segments wrapper.o -o wrapped -e 0x1000000 \
    --section-start=.near=0x1000000 --section-start=.far=0x5000000
  status=0
  qemu-ppc64le ./wrapped || status=$?
  expect_equal $status 34
done

# The PLT, relaxed TLS and every other instruction read the same in either order.
cat >library.c <<'EOF'
__thread int imported;
int function(void) { return imported; }
EOF
cat >user.c <<'EOF'
extern __thread int imported;
static __thread int first, second;
__thread int own __attribute__((tls_model("initial-exec")));
int function(void);
__attribute__((longcall)) int far_function(void) __asm__("function");
static void *resolve(void) { return function; }
int chosen(void) __attribute__((ifunc("resolve")));
int _start(void) { return imported + first++ + second++ + own + function() + far_function() + chosen(); }
EOF
for order in big little; do
  mkdir $order
  cc -c -m$order -O1 -fPIC library.c -o $order/library.o
  cc -c -m$order -O1 -fPIC -g user.c -o $order/user.o
  link $order/library.so -m$order -nostdlib -shared $order/library.o -Wl,-soname,library.so
  for kind in -no-pie -pie; do
    link $order/user -m$order -nostdlib $kind $order/user.o $order/library.so \
      -Wl,--unresolved-symbols=ignore-all
    objdump -dR --no-show-raw-insn $order/user | tail -n +3
    readelf -rA $order/user
    readelf --debug-dump=info $order/user | grep -Eo 'DW_OP_const4u: [0-9]+|DW_AT_low_pc.*'
  done >$order.txt
done
expect 'bctr' cat little.txt
diff big.txt little.txt

refused link_raw mixed big/library.o little/user.o
expect_message 'little/user\.o'
