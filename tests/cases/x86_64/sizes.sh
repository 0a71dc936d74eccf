# The size of a symbol that the loader binds is that of the definition which it finds.
compile measure.s <<'EOF'
.data
.globl measured
.type measured, @object
.size measured, 16
measured: .quad table@SIZE + 1
.long table@SIZE, 0
EOF
compile code.s <<'EOF'
.globl measure
.type measure, @function
measure: mov $table@SIZE, %eax
ret
EOF
compile main.c <<'EOF'
#include <stdio.h>
extern long measured[];
int measure(void);
int main(void) { printf("%ld %ld %d", measured[0], measured[1], measure()); }
EOF
compile table.c <<<'char table[24];'
warned link lib.so -shared measure.o code.o
expect_message 'code\.o.*text relocation'
link main main.o table.o lib.so
expect_output '25 24 24' ./main

# A program's code keeps the size that it was linked with.
link libtable.so -shared table.o
link main main.o measure.o code.o libtable.so
shared_library libtable.c <<<'char table[40];'
expect_output '41 40 24' ./main
