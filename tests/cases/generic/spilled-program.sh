# A program runs with its code and strings spread over two regions.
# needs: glibc gcc
compile main.c -O1 -ffunction-sections -fdata-sections <<'EOF'
#include <stdio.h>
#define STEP(name) __attribute__((noinline, aligned(256))) int name(int n)
STEP(step_one) { return printf("one ") + n; }
STEP(step_two) { return printf("two ") + step_one(n); }
STEP(step_three) { return printf("three ") + step_two(n); }
int main(int count, char **words) { return printf("%d\n", step_three(count)) < 0; }
EOF
cat >two.ld <<'EOF'
MEMORY { fast : o = 0x20000000, l = 768  slow : o = 0x20100000, l = 4096 }
SECTIONS {
  .fast : { *(.text.step_* .rodata.step_*) } >fast
  .slow : { *(.text.step_* .rodata.step_*) } >slow
} INSERT AFTER .bss;
EOF
link main -no-pie main.o -Wl,-T,two.ld,--enable-non-contiguous-regions
expect_output 'three two one 15' ./main
expect_true "$(symbol_address main step_one) < 0x20000300"
expect_true "$(symbol_address main step_three) >= 0x20100000"
