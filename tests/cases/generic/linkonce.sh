# .gnu.linkonce sections are deduplicated by name, among themselves and against groups.
cat >copy.S <<'EOF'
#ifdef GROUP
.section .text.once, "axG", %progbits, once, comdat
#else
.section .gnu.linkonce.t.once, "ax", %progbits
#endif
.balign 4
.globl once
once: .long VALUE
EOF
cc -c -Wa,--noexecstack copy.S -DVALUE=1 -o first.o
cc -c -Wa,--noexecstack copy.S -DVALUE=2 -o second.o
cc -c -Wa,--noexecstack copy.S -DVALUE=1 -DGROUP -o group.o
compile main.c <<<'extern const int once; int main(void) { return once != 1; }'
link main main.o first.o second.o
run ./main
link main main.o group.o second.o
run ./main
link main main.o first.o group.o
run ./main
