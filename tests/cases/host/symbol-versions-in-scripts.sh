# A linker script's assignments can give versions, and objects can refer to those.
compile lib.c -fPIC <<'EOF'
int one(void) { return 1; }
int two(void) { return 2; }
int f(void), f_old(void);
__asm__(".symver f_old, f@V1");
int both(void) { return 10 * f_old() + f(); }
EOF
echo 'VERSION { V1 { global: f; both; local: *; }; V2 { }; } "f@V1" = one; "f@@V2" = two;' >aliases
link lib.so -shared lib.o aliases -Wl,-z,defs
compile main.c <<'EOF'
int f(void), f_old(void), both(void);
__asm__(".symver f_old, f@V1");
int main(void) { return f_old() != 1 || f() != 2 || both() != 12; }
EOF
link main main.o ./lib.so
run ./main
refused link bad.so -shared lib.o aliases '-Wl,--defsym="g@V3"=one'
expect_message 'g@V3 has the undefined version V3'

# Some releases of binutils gave version index 0 to exports without a version.
shared_library zero.c <<<'int puts(const char *); int zero(int n) { return n ? puts("") : 0; }'
index=$(readelf --dyn-syms zero.so | awk '$8 == "zero" { print $1 + 0 }')
printf '\0\0' | overwrite zero.so .gnu.version $((2 * index))
compile user.c <<<'int zero(int); int main(void) { return zero(0); }'
link user user.o zero.so
run ./user
