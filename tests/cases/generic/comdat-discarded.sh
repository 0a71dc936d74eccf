# The first group of a name wins whole. What only a losing copy had cannot be used.
compile first.S <<'EOF'
.section .data.group, "awG", %progbits, group, comdat
.balign 4
.globl group
group: .long 1
.ascii "first copy"
EOF
cat >second.S <<'EOF'
.section .data.group, "awG", %progbits, group, comdat
.balign 4
.globl group, extra
group: .long 2
extra: .ascii "second copy"
#ifdef USE
.data
.dc.a extra
#endif
EOF
recompile second.S
compile main.c <<<'extern int group; int main(void) { return group != 1; }'
link main main.o first.o second.o
run ./main
expect_no 'second copy' cat main

recompile second.S -DUSE
refused link bad main.o first.o second.o
expect_message extra 'first\.o' 'second\.o'
