# Through a descriptor, the address of a missing weak thread-local variable is null.
compile main.c -fPIC "$TLSDESC_FLAG" <<<'extern __thread int absent __attribute__((weak)); void *volatile p; int main(void) { return (p = &absent) != 0; }'
link main main.o
run ./main
