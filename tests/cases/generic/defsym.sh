# --defsym makes an alias that extracts its target, keeps it alive and takes its type, or a number.
compile target.c <<<'int target(void) { return 7; } int table[] = {1, 2, 3};'
archive libtarget.a target.o
compile main.c -fPIC <<'EOF'
#include <assert.h>
int alias(void);
extern int third;
extern char number[];
char *stored = number;
int main(void) { assert(alias() == 7 && third == 3 && stored == (char *)0x1234); }
EOF
for kind in -pie -no-pie; do
  link main "$kind" main.o -Wl,--defsym=alias=target,--defsym,third=table+8,--defsym=number=0x1234 \
    libtarget.a -Wl,--gc-sections
  run ./main
  expect 'FUNC .* [0-9]+ alias$' readelf -s main
  expect 'ABS number$' readelf -s main
done

refused link bad main.o -Wl,--defsym=alias=nowhere,--defsym=third=0,--defsym=number=0
expect_message nowhere
