# A call that is not marked @PLT has not set %ebx, which position-independent entries need. The
# loader patches the call instead.
compile greet.c -fno-pic <<<'int puts(const char *); void greet(void) { puts("hello"); }'
compile main.c <<<'void greet(void); int main(void) { greet(); }'

warned link main -pie main.o greet.o
expect_message 'greet\.o.*text relocation'
expect 'R_386_PC32 .*puts' readelf -r main
expect_output hello ./main

link greet.so -shared greet.o -Wl,-z,notext
link main main.o greet.so
expect_output hello ./main

refused link refused -pie main.o greet.o -Wl,-z,text
expect_message 'greet\.o.*R_386_PC32.*-fPIC'

# Assembly often leaves out .type, and then the function must not be copied like a variable.
compile seven.s <<'EOF'
.globl seven
seven: mov $7, %eax
ret
.size seven, . - seven
EOF
link seven.so -shared seven.o
compile main.c -fno-pic <<<'int seven(void); int main(void) { return seven() != 7; }'
link main -no-pie main.o seven.so
run ./main
link main -pie main.o seven.so -Wl,-z,notext
run ./main
