# A library's need for f@V is met by another library's non-default f@V.
# needs: glibc
echo 'V { global: f; local: *; };' >v.map
shared_library libf.c -Wl,--version-script=v.map <<<'int f(void) { return 7; }'
shared_library libuser.c libf.so <<<'int f(void); int use(void) { return f(); }'
shared_library libf.c -Wl,--version-script=v.map <<'EOF'
int compat(void) { return 7; }
__asm__(".symver compat, f@V");
EOF
compile main.c <<<'int use(void); int main(void) { return use() != 7; }'
link main main.o libuser.so -Wl,--no-as-needed libf.so -Wl,--no-allow-shlib-undefined
run ./main

compile direct.c <<<'int f(void); int main(void) { return f(); }'
refused link bad direct.o libf.so
expect_message 'undefined.*\bf\b'
