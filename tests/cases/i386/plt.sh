# Each form of the PLT works: absolute or through %ebx, lazy or not, with end-branch markers or not.
cat >main.c <<'EOF'
#include <stdio.h>
int main(void) {
  printf("%d ", 1);
  puts("called");
}
EOF
for kind in no-pie pie; do
  recompile main.c -f$kind
  for options in -z,lazy -z,now -z,ibtplt -z,ibtplt,-z,now; do
    link main -$kind main.o -Wl,$options
    expect_output '1 called' ./main
    expect 'call .*<puts@plt>' objdump --disassemble=main main
  done
  expect '^(f30f1efb.{24})+$' section_bytes main .plt.sec
done
