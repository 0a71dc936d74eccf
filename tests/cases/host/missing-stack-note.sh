# Assembly without .note.GNU-stack links, and never makes the stack executable in silence.
compile main.c <<<'int main(void) { return 0; }'
echo nop >bare.s
cc -c bare.s
expect_no GNU-stack readelf -S bare.o
"${CC[@]}" -B"$LINKER_DIRECTORY" main.o bare.o -o main 2>said
run ./main
[[ -s said ]] || expect 'GNU_STACK .* RW ' readelf -l main

link main main.o bare.o -Wl,-z,noexecstack
expect 'GNU_STACK .* RW ' readelf -l main
