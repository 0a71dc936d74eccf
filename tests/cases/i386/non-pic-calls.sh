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
