# .ctors and .dtors join the arrays: reversed, and with .ctors.N counting as priority 65535 - N.
compile main.c <<'EOF'
int printf(const char *, ...);
#define SAY(name) void name(void) { printf(#name " "); }
SAY(a) SAY(b) SAY(c) SAY(d) SAY(e) SAY(x) SAY(y)
int main(void) { printf("main "); }
EOF
compile tables.S -DWORD="$WORD_SIZE" <<'EOF'
.section .ctors, "aw", %progbits
.balign WORD
.dc.a e, d
.section .ctors.65335, "aw", %progbits
.balign WORD
.dc.a b
.section .init_array.300, "aw", %init_array
.balign WORD
.dc.a c
.section .init_array.00150, "aw", %init_array
.balign WORD
.dc.a a
.section .dtors, "aw", %progbits
.balign WORD
.dc.a x, y
EOF
for kind in -pie -static; do
  link main "$kind" main.o tables.o -Wl,--gc-sections
  expect_output 'a b c d e main x y ' ./main
done
