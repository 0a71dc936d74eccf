# With indirect branch tracking, all that a pointer or a slot can lead to starts with a marker.
compile main.c -fcf-protection -fno-pic <<'EOF'
#include <stdio.h>
static int chosen(void) { return 0; }
static void *resolve(void) { return chosen; }
int indirect(void) __attribute__((ifunc("resolve")));
int (*volatile pointer)(const char *);
int main(void) {
  pointer = puts;
  printf("%d ", indirect());
  pointer("called");
}
EOF
marker=f30f1efa
for option in ibt ibtplt; do
  for binding in lazy now; do
    link main -no-pie main.o -Wl,-z,$option,-z,$binding
    expect_output '0 called' ./main
    expect "^.{32}($marker.{24})+$" section_bytes main .plt
    expect "^($marker.{24})+$" section_bytes main .plt.sec
    expect "^$marker.{24}$" section_bytes main .iplt
    expect 'call .*<printf@plt>' objdump --disassemble=main main
  done
done
expect_no IBT readelf -n main

link main -no-pie main.o
expect_no '\.plt\.sec' readelf -S main
