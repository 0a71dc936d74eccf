# A word of a .toc that only dead code loads keeps nothing alive, and its symbol may be undefined.
cat >main.c <<'EOF'
extern int missing, unused, used;
int printf(const char *, ...), indirect(void);
static int own[100] = {1};
int *dead(int n) { return n > 1 ? &missing : n ? &unused : own; }
int main(void) { int (*volatile call)(void) = indirect; printf("%d %g", used, call() * 1.5); }
EOF
compile data.c -fdata-sections <<<'int used = 4, unused = 5; int indirect(void) { return 2; }'
for model in small medium large; do
  cc -c -O2 -g -fPIC -ffunction-sections -fdata-sections -fno-section-anchors -mcmodel=$model main.c
  for options in -pie -no-pie -Wl,--emit-relocs,--icf=safe,--size-report=size.json; do
    link main main.o data.o -Wl,--gc-sections "$options"
    expect_output '4 3' ./main
    expect_no ' (unused|own)$' nm main
  done
done
link main main.o data.o -Wl,--gc-sections,--why-live='*used' >reasons
expect '^used, .* is live' cat reasons
expect '^unused, .* is not live' cat reasons
refused link bad main.o data.o -Wl,--gc-sections,-u,dead
expect_message 'undefined symbol: missing'

# Code that takes the address of one word, or names it from another object, may go on to the next.
for first in 'addis 3,2,first@toc@ha; addi 3,3,first@toc@l' '.globl first; bl address'; do
  compile walk.s <<EOF
.abiversion 2
.globl _start
_start: lis 2,.TOC.@ha; addi 2,2,.TOC.@l
  $first
  ld 3,8(3); lwz 3,0(3); subi 3,3,5; li 0,1; sc
.section .toc, "aw"
first: .quad used, unused
EOF
  compile address.s <<<'.weak first; .globl address; address: lis 3,first@ha; addi 3,3,first@l; blr'
  link_raw main walk.o address.o data.o --gc-sections
  run ./main
done
