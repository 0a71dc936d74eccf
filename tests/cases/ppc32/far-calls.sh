# Calls cross 64 MiB in both directions, to functions, to the PLT and from .init.
compile near.c -fPIC <<'EOF'
int far(int), printf(const char *, ...);
int near(int n) { return n + 1; }
__attribute__((visibility("hidden"))) int hidden(int n) { return n * 2; }
int main(void) { printf("%d", far(3)); }
EOF
compile far.c -fpic -O2 <<'EOF'
#define FAR __attribute__((section(".far")))
int near(int), hidden(int) __attribute__((visibility("hidden"))), atoi(const char *);
static int start;
FAR __attribute__((visibility("hidden"))) void prepare(void) { start = 100; }
FAR int far(int n) { return start + hidden(near(n)) + atoi("30"); }
EOF
compile init.s <<<'.section .init, "ax"; bl prepare'
echo 'SECTIONS { .far . + 64M : { *(.far) } } INSERT AFTER .fini;' >far.ld
for kind in $(output_kinds); do
  link main "$kind" near.o far.o init.o -T far.ld
  expect_true "$(symbol_address main far) - $(symbol_address main near) >= 64 << 20"
  expect_output 138 ./main
done
link libfar.so -shared near.o far.o init.o -T far.ld
link main libfar.so
expect_output 138 ./main

# A thunk at a fixed address is the shorter kind, unless that is forbidden.
compile fixed.s -fno-pic <<<'.globl _start; _start: bl distant'
link_raw fixed fixed.o --defsym distant=0x20000000
link_raw moving fixed.o --defsym distant=0x20000000 --pic-veneer
expect_no '\sbcl\s' objdump -d fixed
expect '\sbcl\s' objdump -d moving
