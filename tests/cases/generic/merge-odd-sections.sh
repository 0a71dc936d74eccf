# Mergeable sections may be empty, or hold exported symbols, which move with their strings.
compile first.S <<'EOF'
.section .rodata.str1.1, "aMS", %progbits, 1
.asciz "other", "text"
.section .rodata.cst8, "aM", %progbits, 8
EOF
compile second.S <<'EOF'
.section .rodata.str1.1, "aMS", %progbits, 1
.globl exported
.type exported, %object
.size exported, 5
exported: .asciz "text"
private: .asciz "other"
.section .rodata.empty, "aMS", %progbits, 1
.data
.balign 8
.globl pointer
.type pointer, %object
.size pointer, 8
pointer: .dc.a private, 0
EOF
link lib.so -shared first.o second.o
compile main.c -fPIC <<'EOF'
#include <string.h>
extern const char exported[], *pointer;
int main(void) { return strcmp(exported, "text") || strcmp(pointer, "other"); }
EOF
link main main.o lib.so
run ./main
