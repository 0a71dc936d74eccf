# Each way of naming an address, a size or a slot gives what the C compiler's own way gives.
compile data.c <<<'char object[40] = "text"; int function(void) { return 7; }'
compile ways.s <<'EOF'
.macro way name
  .globl \name
  \name: lea _GLOBAL_OFFSET_TABLE_(%rip), %rdx
.endm
way by_32;          mov $object, %eax; ret
way by_32s;         movq $object, %rax; ret
way by_64;          movabs $object, %rax; ret
way by_pc64;        lea 1f(%rip), %rax; add 1f(%rip), %rax; ret; 1: .quad object - .
way by_gotoff64;    movabs $object@GOTOFF, %rax; add %rdx, %rax; ret
way by_got32;       mov object@GOT(%rdx), %rax; ret
way by_got64;       movabs $object@GOT, %rax; mov (%rdx,%rax), %rax; ret
way by_gotpcrel64;  lea 1f(%rip), %rax; add 1f(%rip), %rax; mov (%rax), %rax; ret
                    1: .quad object@GOTPCREL
way by_gotpc64;     1: lea 1b(%rip), %rax; movabs $_GLOBAL_OFFSET_TABLE_ - 1b, %rcx
                    add %rcx, %rax; movabs $object@GOTOFF, %rcx; add %rcx, %rax; ret
way call_pltoff64;  movabs $function@PLTOFF, %rax; add %rdx, %rax; jmp *%rax
way call_gotplt64;  movabs $function@GOTPLT, %rax; jmp *(%rdx,%rax)
way size32;         mov $object@SIZE + 2, %eax; ret
way size64;         movabs $object@SIZE - 1, %rax; ret
EOF
compile main.c -fno-pic <<'EOF'
#include <assert.h>
extern char object[];
char *by_32(), *by_32s(), *by_64(), *by_pc64(), *by_gotoff64(), *by_got32(), *by_got64(),
    *by_gotpcrel64(), *by_gotpc64();
long size32(), size64();
int call_pltoff64(), call_gotplt64();
int main(void) {
  assert(by_32() == object && by_32s() == object && by_64() == object && by_pc64() == object);
  assert(by_gotoff64() == object && by_got32() == object && by_got64() == object);
  assert(by_gotpcrel64() == object && by_gotpc64() == object && object[0] == 't');
  assert(call_pltoff64() == 7 && call_gotplt64() == 7 && size32() == 42 && size64() == 39);
}
EOF
link main -no-pie main.o ways.o data.o
run ./main

link data.so -shared data.o
link main -no-pie main.o ways.o data.so
run ./main
