# -fPIC code loads addresses from .got2, which must see a late weak definition as the GOT would.
shared_library lib.c <<<'int other;'
compile main.c -fPIC <<<'__attribute__((weak)) int hook(void); int main(void) { return !hook || hook() != 7; }'
link main -no-pie main.o -Wl,--no-as-needed lib.so
shared_library lib.c <<<'int hook(void) { return 7; }'
run ./main

# Once other code has zero for its address, the pointers agree.
compile direct.c -fno-pic <<'EOF'
__attribute__((weak)) int hook(void);
int (*volatile pointer)(void) = hook;
int main(void) { return pointer != hook; }
EOF
shared_library lib.c <<<'int other;'
link direct -no-pie direct.o -Wl,--no-as-needed lib.so
shared_library lib.c <<<'int hook(void) { return 7; }'
run ./direct
