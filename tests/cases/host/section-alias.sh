# LLVM's assembler gives a global alias of a section the type STT_SECTION. It is still a label,
# whose addend counts from wherever its own string went.
cat >alias.s <<'EOF'
.section .rodata.str1.1, "aMS", @progbits, 1
  .asciz "first"
  .asciz "second"
.globl alias
.set alias, .rodata.str1.1
.section .note.GNU-stack, ""
EOF
llvm-mc-22 -filetype obj alias.s -o alias.o
expect 'SECTION +GLOBAL .* alias$' readelf -sW alias.o
compile main.c -O2 <<'EOF'
#include <stdio.h>
extern const char alias[];
const char *volatile pointers[] = {alias, alias + 2, "first"};
int main(void) { printf("%s %s %s\n", pointers[0], pointers[1], pointers[2]); }
EOF
link main main.o alias.o
expect_output 'first rst first' ./main
expect 'NOTYPE +GLOBAL .* alias$' readelf -sW main

link_raw both.o -r main.o alias.o
link partial both.o
expect_output 'first rst first' ./partial
