# A dynamic relocation in read-only memory is refused under -z text, and announced under -z notext.
# needs: glibc
compile pointer.S <<'EOF'
.text
.balign 8
.globl pointer
pointer: .dc.a value
EOF
compile main.c <<<'int value; extern int *const pointer; int main(void) { return pointer != &value; }'
refused link main -pie main.o pointer.o -Wl,-z,text
expect_message 'pointer\.o' value '-fPIC|notext'

link main -pie main.o pointer.o -Wl,-z,notext
run ./main
expect TEXTREL readelf -d main

warned link main -pie main.o pointer.o -Wl,-z,notext,--warn-shared-textrel
expect_message 'text relocation'

# A script can make writable input read-only.
compile fixed.c <<<'extern int value; __attribute__((section(".fixed"))) int *pointer = &value;'
echo 'SECTIONS { .fixed (READONLY) : { *(.fixed) } } INSERT AFTER .rodata;' >fixed.ld
warned link main -pie main.o fixed.o -Wl,-T,fixed.ld
expect_message 'fixed\.o.*text relocation'
run ./main
