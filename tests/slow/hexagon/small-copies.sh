# Code compiled with the default -G8 reaches the copies of a library's variables from gp.
# It must have no absolute load, as of stdout: qemu 7.2 adds gp to those too.
shared_library libvalue.c <<'EOF'
char byte = 3;
int word = 4;
int product(void) { return byte * word; }
EOF
compile main.c -fno-pic -G8 <<'EOF'
#include <stdio.h>
extern char byte;
extern int word;
int product(void);
static void report(void) {
  word += byte;
  printf("%d %d\n", word, product());
}
int main(void) {
  __asm__ volatile("r0 = ##_SDA_BASE_\n gp = r0" ::: "r0", "memory");
  report();
}
EOF
expect 'GPREL16_0.*byte' readelf -r main.o
link main -no-pie main.o libvalue.so
expect_count 2 R_HEX_COPY readelf -r main
expect_output '7 21' ./main
