# The loader patches the halves of the addresses in code that is not PIC.
compile library.c -fno-pic -O2 <<'EOF'
#include <stdio.h>
int exported = 1;
static volatile int own = 20;
extern int imported;
void show(void) { fprintf(stdout, "%s %d", "sum", exported + own + imported); }
EOF
compile main.c <<<'int exported = 3, imported = 100; void show(void); int main() { show(); }'
for packing in nopack pack; do
  link library.so -shared library.o -Wl,-z,notext,-z,$packing-relative-relocs
  expect TEXTREL readelf -d library.so
  link main main.o library.so
  expect_output 'sum 123' ./main
done

warned link library.so -shared library.o
refused link refused.so -shared library.o -Wl,-z,text
expect_message 'library\.o.*R_PPC_ADDR16_HA.*-fPIC'
