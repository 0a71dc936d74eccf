# The distance to a symbol of this library is fixed, even if the symbol can be interposed.
compile distance.s <<'EOF'
.section .rodata
.globl distance
.hidden distance
.balign 4
distance: .long value - .
EOF
shared_library lib.c distance.o <<'EOF'
extern const int distance __attribute__((visibility("hidden")));
int value = 42;
int get(void) { return *(int *)((char *)&distance + distance); }
EOF
compile main.c <<<'int get(void); int main(void) { return get() != 42; }'
link main main.o lib.so
run ./main

refused link refused.so -shared distance.o
expect_message "distance\.o.*'value'"
