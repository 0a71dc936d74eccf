# Equal strings and constants are stored once, and every way of pointing into them still works.
compile strings.S <<'EOF'
.section .rodata.str1.1, "aMS", %progbits, 1
  .asciz "filler_"
.Lshared: .asciz "the shared text"
.globl named
named: .asciz "named text"
.section .rodata.cst4, "aM", %progbits, 4
.balign 4
.Lone: .long 0x11223344
.Ltwo: .long 0x11223344
.section .rodata.str4.4, "aMS", %progbits, 4
.balign 4
.Lwide: .long 0x100, 0x10000, 0
.data
.balign 8
.globl pointers
pointers: .dc.a .Lshared, .rodata.str1.1 + 12, named + 6, named - 1, .Lone, .Ltwo, .Lwide
EOF
compile main.c -O2 <<'EOF'
#include <assert.h>
#include <string.h>
extern const char *pointers[], named[];
const char *volatile own[] = {"named text", "the shared text"};
int main(void) {
  assert(!strcmp(pointers[0], own[1]) && pointers[1] == pointers[0] + 4);
  assert(!strcmp(named, own[0]) && pointers[2] == named + 6 && pointers[3] + 1 == named);
  assert(pointers[4] == pointers[5] && *(int *)pointers[4] == 0x11223344);
  const int *wide = (const int *)pointers[6];
  assert(wide[0] == 0x100 && wide[1] == 0x10000 && wide[2] == 0);
}
EOF
cp strings.o copy.o
objcopy --localize-symbol=named --localize-symbol=pointers copy.o
link main -pie copy.o main.o strings.o
run ./main
expect_equal "$(grep -ao filler_ main | wc -l)" 1
