# INSERT adds to the default layout, and its rules take sections before the default ones do.
compile main.c <<'EOF'
#include <assert.h>
extern int first[], last[], early[];
__attribute__((used, section(".data.list.2"))) static int two = 2;
__attribute__((used, section(".data.list.1"))) static int one = 1;
int ordinary = 3;
int main(void) { assert(last - first == 2 && first[0] == 1 && first[1] == 2 && early[0] + ordinary == 10); }
EOF
cat >insert.ld <<'EOF'
SECTIONS { .list : { first = .; KEEP(*(SORT(.data.list.*))) last = .; } } INSERT BEFORE .data;
SECTIONS { .early ALIGN(4) : { early = .; LONG(7) } } INSERT AFTER .rodata;
EOF
for kind in -pie -static; do
  link main "$kind" main.o -Wl,-T,insert.ld,--gc-sections
  run ./main
  expect_true "$(section_address main .list) < $(section_address main .data)"
  expect_true "$(section_address main .early) < $(section_address main .text)"
done

echo 'SECTIONS { .list : { *(.list) } } INSERT AFTER .absent' >bad.ld
refused link bad main.o -Wl,-T,bad.ld
expect_message 'bad\.ld:1:48: .*\.absent'
