# Code bypasses the GOT where the assembler allows it, and x@GOT without a register is an address.
compile uses.s <<'EOF'
.macro use name
  .globl \name
  \name: call 1f
  1: pop %edx; add $_GLOBAL_OFFSET_TABLE_ + (. - 1b), %edx
.endm
.macro uses base
use load;     mov object@GOT\base, %ecx; mov %ecx, %eax; ret
use pushed;   pushl object@GOT\base; pop %eax; ret
use call_it;  call *function@GOT\base; ret
use jump;     jmp *function@GOT\base
use subtract; mov 4(%esp), %ecx; sub object@GOT\base, %ecx; mov %ecx, %eax; ret
use overlaps; xor %eax, %eax; mov 4(%esp), %ecx; test %ecx, object@GOT\base; setnz %al; ret
.endm
.ifdef ABSOLUTE
uses
.else
uses (%edx)
.endif
EOF
compile main.c <<'EOF'
#include <assert.h>
char object[4], *load(void), *pushed(void);
int call_it(void), jump(void), subtract(char *), overlaps(int);
int function(void) { return 7; }
int main(void) {
  assert(load() == object && pushed() == object && call_it() == 7 && jump() == 7);
  assert(subtract(object + 3) == 3 && overlaps(-1) && !overlaps(~(int)object));
}
EOF
check() {
  link main "$@" main.o uses.o
  run ./main
}
check -pie
expect 'lea .*%edx\),%ecx' objdump --disassemble=load main
expect 'addr16 call .*<function>' objdump --disassemble=call_it main
expect 'jmp .*<function>' objdump --disassemble=jump main
check -no-pie
expect 'sub +[$]0x' objdump --disassemble=subtract main
expect 'test +[$]0x' objdump --disassemble=overlaps main
check -pie -Wl,--no-relax
expect_no lea objdump --disassemble=load main

recompile uses.s -Wa,--defsym,ABSOLUTE=1
check -no-pie
expect 'mov +[$]0x' objdump --disassemble=load main
check -no-pie -Wl,--no-relax
refused link refused -pie main.o uses.o
expect_message 'uses\.o' R_386_GOT32 -fPI

# With an index, %ebp as the base is encoded like no base at all.
compile indexed.s <<'EOF'
.globl _start
_start: call 1f
1: pop %ebp
add $_GLOBAL_OFFSET_TABLE_ + (. - 1b), %ebp
xor %ecx, %ecx
mov status@GOT(%ebp,%ecx), %eax
mov (%eax), %ebx
mov $1, %eax
int $0x80
.data
status: .long 0
EOF
link_raw indexed indexed.o
run ./indexed
