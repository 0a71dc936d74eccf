# --exclude-libs hides what came from the named archives, whatever their directory.
compile user.c -fPIC <<<'int a(void), b(void); int own(void) { return a() + b(); }'
compile a.c -fPIC <<<'int a(void) { return 1; }'
compile b.c -fPIC <<<'int b(void) { return 2; }'
mkdir deep
archive deep/liba.a a.o
archive libb.a b.o
exports() { nm -D --defined-only -j lib.so | grep -xE 'a|b|own' | xargs; }

link lib.so -shared user.o deep/liba.a libb.a -Wl,--exclude-libs=liba.a:libabsent.a
expect_equal "$(exports)" 'b own'
link lib.so -shared user.o deep/liba.a libb.a -Wl,--exclude-libs,ALL
expect_equal "$(exports)" own
compile main.c <<<'int own(void); int main(void) { return own() != 3; }'
link main main.o lib.so
run ./main
