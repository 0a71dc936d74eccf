# A program exports what a library's versioned name can mean, and nothing that only shares the name.
# needs: glibc
echo 'V1 { global: *; };' >map
shared_library libbase.c -Wl,--version-script=map <<'EOF'
int pinned(void) { return 1; }
int plain(void) { return 1; }
int variable(void) { return 1; }
int retired_code(void) { return 1; }
__asm__(".symver retired_code, retired@V1");
EOF
shared_library libuser.c libbase.so <<'EOF'
int pinned(void), plain(void), variable(void), retired(void);
__asm__(".symver retired, retired@V1");
int ask(void) { return 1000 * pinned() + 100 * plain() + 10 * variable() + retired(); }
EOF
compile main.c <<'EOF'
int ask(void), printf(const char *, ...);
int own(void) { return 2; }
__asm__(".symver own, pinned@V1");
int plain(void) { return 2; }
int variable = 2;
int retired(void) { return 2; }
int main(void) { printf("%d\n", ask()); }
EOF
link direct main.o libuser.so libbase.so
expect_output 2211 ./direct
link indirect main.o libuser.so -Wl,-rpath-link=.
expect_output 2211 ./indirect

# "NAME@" is a hidden definition in the base version, which has no name.
shared_library libold.c -Wl,--version-script=map <<'EOF'
int old_code(void) { return 1; }
__asm__(".symver old_code, entry@");
EOF
compile base.c <<'EOF'
int own(void) { return 2; }
__asm__(".symver own, entry@");
int main(void) {}
EOF
link base base.o -Wl,--no-as-needed libold.so
expect 'FUNC .* [0-9]+ entry' readelf --dyn-syms base
