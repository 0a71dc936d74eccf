# r13 reaches small variables: initialised, zero, common, or copied from a library.
compile main.c -fno-pic -msdata=sysv -fcommon -O2 <<'EOF'
#include <stdio.h>
int initialised = 7, common;
static volatile short zero;
extern int imported;
char large_data[100000] = {1}, large_zero[100000] = {0}, large_common[100000];
int main(void) {
  common += initialised + zero;
  fprintf(stdout, "%d %d", common, imported);
}
EOF
expect 'R_PPC_SDAREL16.*common' readelf -r main.o
expect 'R_PPC_SDAREL16.*stdout' readelf -r main.o
shared_library library.c <<<'int imported = 9;'
link main -no-pie main.o library.so
expect_output '7 9' ./main
expect_equal "$(symbol_address main _SDA_BASE_)" $(($(section_address main .sdata) + 0x8000))

refused link main.so -shared main.o
expect_message 'main\.o.*R_PPC_SDAREL16.*-fPIC'

compile far.s <<<'.globl _start; _start: lwz 3,far@sdarel(13); .section .sbss; .skip 0x10000; far:'
refused link_raw far far.o
expect_message 'far\.o.*R_PPC_SDAREL16.*range'
