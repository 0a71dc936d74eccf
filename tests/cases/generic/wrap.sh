# --wrap=f sends f to __wrap_f, and __real_f to f.
compile f.c <<<'int f(void) { return 1; }'
compile wrapper.c <<<'int __real_f(void); int __wrap_f(void) { return 10 + __real_f(); }'
compile main.c <<'EOF'
int f(void);
int (*pointer)(void) = f;
int main(void) { return f() != 11 || pointer() != 11; }
EOF
archive libf.a f.o wrapper.o
link main main.o libf.a -Wl,--wrap=f,--wrap=never_used,--gc-sections
run ./main

shared_library libshared.c <f.c
link main main.o wrapper.o libshared.so -Wl,--wrap,f
run ./main

compile real.c <<<'int __real_f(void); int main(void) { return __real_f() != 1; }'
link main real.o libf.a -Wl,--wrap=f
run ./main

refused link bad main.o f.o -Wl,--wrap=f
expect_message 'undefined.*__wrap_f'
