# A tail call has no frame of its own, so it must not save r2 over what another module saved there.
# Without -fPIC, GCC jumps to a function of its own file, which in a library could be interposed.
compile library.c -O2 -fPIE <<'EOF'
static volatile int increment = 4;
__attribute__((noipa)) int add(int n) { return n + increment; }
__attribute__((noipa)) int leaf(int n) { return n; }
__attribute__((noipa)) static int to_leaf(int n) { return leaf(n + 1); }
int jump(int n) { return add(to_leaf(n) * increment / 4); }
EOF
compile main.c <<'EOF'
int jump(int), printf(const char *, ...), own = 3;
int main(void) { int n = jump(1); printf("%d %d", n, own); }
EOF
link libjump.so -shared library.o
link main main.o libjump.so
expect_output '6 3' ./main
LD_BIND_NOW=1 expect_output '6 3' ./main

# Likewise to an import, an IFUNC or a callee that may change r2, also conditionally or from afar.
shared_library libsix.c <<<'int six = 6; int imported(void) { return six; }'
compile chosen.c -fPIC <<'EOF'
static int six(void) { return 6; }
static void *resolve(void) { return six; }
__attribute__((visibility("hidden"))) int chosen(void) __attribute__((ifunc("resolve")));
EOF
echo 'SECTIONS { .far . + 64M : { *(.far) } } INSERT AFTER .fini;' >far.ld
for branch in {b,beq}' '{imported,chosen,changes_toc}; do
  for section in .text .far; do
    compile jump.s <<EOF
.abiversion 2
.section $section, "ax"
.balign 4
.globl jump; .type jump, @function
jump: addis 2,12,.TOC.-jump@ha; addi 2,2,.TOC.-jump@l; .localentry jump, . - jump
  cmpw 3,3; $branch; nop; trap
.section .text.other, "ax"
.balign 4
changes_toc: .localentry changes_toc, 1; li 2,0; li 3,6; blr
EOF
    link libjump.so -shared jump.o chosen.o libsix.so -T far.ld
    expect_output '6 3' ./main
  done
done
