# The labels that GNU's assembler makes for itself are as temporary as those with .L.
compile main.s <<<$'.globl _start\n_start: nop\nown: nop\nmade: nop'
objcopy --redefine-sym made=$'L0\001' main.o
link_raw main main.o
expect_count 1 ' t ' nm main
link_raw all main.o --discard-none
expect_count 2 ' t ' nm all
