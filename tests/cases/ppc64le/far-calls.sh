# Calls cross 64 MiB in both directions: with and without a TOC pointer, to functions and the PLT.
compile near.c -fPIC <<'EOF'
int far(int), printf(const char *, ...), step = 1;
int near(int n) { return n + step; }
__attribute__((visibility("hidden"))) int hidden(int n) { return n * 2 * step; }
int main(void) { printf("%d", far(3) * step); }
EOF
cat >far.c <<'EOF'
#define FAR __attribute__((section(".far")))
int near(int), hidden(int) __attribute__((visibility("hidden"))), atoi(const char *);
static int start;
FAR __attribute__((visibility("hidden"))) void prepare(void) { start = 100; }
FAR int far(int n) { return hidden(near(n)) + atoi("30") + start; }
EOF
compile init.s <<<'.section .init, "ax"; bl prepare; nop'
echo 'SECTIONS { .far . + 64M : { *(.far) } } INSERT AFTER .fini;' >far.ld
for cpu in power8 power10; do
  cc -c -O2 -fPIC -mcpu=$cpu far.c
  for kind in -pie -static; do
    link main "$kind" near.o far.o init.o -T far.ld
    expect_true "$(symbol_address main far) - $(symbol_address main near) >= 64 << 20"
    expect_output 138 ./main
  done
  link libfar.so -shared near.o far.o init.o -T far.ld
  link main libfar.so
  expect_output 138 ./main
done

# With no TOC at all, thunks lead a conditional branch past 32 KiB, and a call past 4 GiB and back.
compile start.s <<'EOF'
.abiversion 2
.globl _start
_start: li 2,0; li 11,7; cmpwi 11,7; beq later; trap
.section .text.later, "ax"
.skip 40000
later: bl distant; nop
  subi 3,3,8; li 0,1; sc
back: addi 3,11,1; blr
.section .distant, "ax"
distant: .localentry distant, 1; b back
EOF
link_raw main start.o --section-start=.distant=0x380000000
expect_no '\.got' readelf -S main
run ./main

# Wherever its thunk lands, a prefixed instruction stays within 64 bytes.
{
  echo '.abiversion 2; .machine power10; .globl _start; _start:'
  for n in {1..16}; do echo "bl far$n@notoc"; done
  echo '.section .distant, "ax"'
  for n in {1..16}; do echo ".globl far$n; far$n: blr"; done
} | compile many.s
link_raw main many.o --section-start=.distant=0x20000000
expect_count 16 '\spla\s+r12' objdump -d main
expect_no '[37bf]c:.*\spla\s' objdump -d main
