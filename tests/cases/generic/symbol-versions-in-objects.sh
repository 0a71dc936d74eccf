# f@@V answers to f and to f@V, also in an archive; f@V answers only to itself.
# needs: glibc
echo 'V { };' >v.map
compile default.c -fPIC <<<'int impl(void) { return 7; } __asm__(".symver impl, f@@V");'
compile hidden.c -fPIC <<<'int compat(void) { return 8; } __asm__(".symver compat, f@V");'
compile plain.c -fPIC <<<'int f(void); int plain(void) { return f(); }'
compile pinned.c -fPIC <<<'int f(void); __asm__(".symver f, f@V"); int pinned(void) { return f(); }'
archive libdefault.a default.o
flags=(-shared '-Wl,--version-script=v.map,-z,defs')

link libplain.so "${flags[@]}" plain.o libdefault.a
link libpinned.so "${flags[@]}" pinned.o libdefault.a
compile main.c <<<'int plain(void), pinned(void); int main(void) { return plain() + pinned() - 14; }'
link main main.o libplain.so libpinned.so
run ./main

refused link bad.so "${flags[@]}" plain.o hidden.o
expect_message 'undefined.*\bf\b'
refused link bad.so "${flags[@]}" default.o hidden.o
expect_message 'duplicate symbol: f'

# One function under both names is exported under the versioned one alone.
compile both.c -fPIC <<<'int f(void) { return 1; } __asm__(".symver f, f@V");'
link both.so "${flags[@]}" both.o
expect_equal "$(readelf --dyn-syms both.so | grep -oE ' f(@.*)?$')" ' f@V'
