# The stack is executable only on request, and an object's own request is never passed over in silence.
compile main.c <<<'int main(void) { return 0; }'
compile asks.s <<<'.section .note.GNU-stack, "x", %progbits'
link main main.o
expect 'GNU_STACK .* RW ' readelf -l main
link main main.o -Wl,-z,execstack
expect 'GNU_STACK .* RWE ' readelf -l main
link main main.o asks.o -Wl,-z,noexecstack
expect 'GNU_STACK .* RW ' readelf -l main

warned link main main.o asks.o
expect_message 'asks\.o.*stack|stack.*asks\.o'
