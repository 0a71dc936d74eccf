# One strong reference makes a missing symbol an error, and an import strong.
compile weak.c -fPIC <<'EOF'
__attribute__((weak)) int f(void);
int main(void) { return f ? f() : 0; }
EOF
compile strong.c -fPIC <<<'int f(void); int use(void) { return f(); }'
refused link main weak.o strong.o
expect_message 'undefined.*\bf\b' 'strong\.o'
refused link main strong.o weak.o

compile live.c <<<'int f(void); int main(void) { return f(); }'
compile dead.c -fPIC <<<'__attribute__((weak)) int f(void); int dead(void) { return f(); }'
refused link main dead.o live.o -Wl,--gc-sections
expect_message 'undefined.*\bf\b' 'live\.o'

shared_library libf.c <<<'int f(void) { return 0; }'
link main weak.o -Wl,--no-as-needed libf.so
expect 'WEAK .* UND f$' readelf --dyn-syms main
link main weak.o strong.o libf.so
expect 'GLOBAL .* UND f$' readelf --dyn-syms main
