# Loads, calls and jumps bypass the GOT when the symbol is in the image and the assembler allows it.
compile uses.s <<'EOF'
.globl load, load_high, load_half, call_it, jump, subtract, upper_half
load:       mov object@GOTPCREL(%rip), %rax; ret
load_high:  mov object@GOTPCREL(%rip), %r11; mov %r11, %rax; ret
load_half:  mov object@GOTPCREL(%rip), %eax; ret
call_it:    push %rax; call *function@GOTPCREL(%rip); pop %rcx; ret
jump:       jmp *function@GOTPCREL(%rip)
subtract:   mov %rdi, %rax; sub object@GOTPCREL(%rip), %rax; ret
upper_half: mov object@GOTPCREL+4(%rip), %eax; ret
EOF
compile main.c <<'EOF'
#include <assert.h>
char object[4], *load(void), *load_high(void);
unsigned load_half(void), upper_half(void), call_it(void), jump(void), subtract(char *);
int function(void) { return 7; }
int main(void) {
  assert(load() == object && load_high() == object && call_it() == 7 && jump() == 7);
  assert(((long)upper_half() << 32 | load_half()) == (long)object && subtract(object + 3) == 3);
}
EOF
for kind in -pie -no-pie; do
  link main $kind main.o uses.o
  run ./main
  for function in load load_high load_half; do
    expect 'lea .*<object>' objdump --disassemble=$function main
  done
  expect 'addr32 call .*<function>' objdump --disassemble=call_it main
  expect 'jmp .*<function>' objdump --disassemble=jump main
done

link main -Wl,--no-relax main.o uses.o
run ./main
expect_no lea objdump --disassemble=load main

link lib.so -shared uses.o
link main main.o lib.so
run ./main

recompile uses.s -Wa,-mrelax-relocations=no
link main main.o uses.o
run ./main
expect_no lea objdump --disassemble=load main
