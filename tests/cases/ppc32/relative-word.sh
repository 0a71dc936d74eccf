# The loader fills R_PPC_REL32 against a symbol that it binds.
compile distance.s <<'EOF'
.data
.globl distance
.hidden distance
distance: .long value - .
EOF
shared_library lib.c distance.o <<'EOF'
extern int distance __attribute__((visibility("hidden")));
int get(void) { return *(int *)((char *)&distance + distance); }
EOF
compile main.c <<<'int value = 42, get(void); int main(void) { return get() != 42; }'
link main main.o lib.so
run ./main
