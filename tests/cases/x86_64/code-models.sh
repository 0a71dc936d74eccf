# The medium and large models reach data beyond 2 GiB, which stays out of small code's way.
cat >large.c <<'EOF'
#include <stdio.h>
char common[SIZE];
static char zeroed[1 << 20];
char initialised[1 << 17] = {1};
const char constant[1 << 17] = {2};
__thread int local = 3;
int use_large(int i) {
  puts("large");
  common[sizeof common - 1 - i] = zeroed[i]++ + 4;
  return initialised[i] + constant[i] + local + common[sizeof common - 1];
}
EOF
compile main.c <<'EOF'
int use_large(int), small;
int main(void) { return use_large(small) != 10; }
EOF
for kind in no-pie pie; do
  recompile large.c -mcmodel=medium -f$kind -fcommon -DSIZE='3L << 30'
  expect 'LARGE_COM +common' readelf -s large.o
  link main -$kind large.o main.o
  expect_output large ./main
  expect_true "$(symbol_address main small) < $(symbol_address main common)"
  expect_true "$(section_size main .lbss) > 3 << 30 && $(stat -c %s main) < 1 << 20"
done

recompile large.c -mcmodel=large -fPIC -DSIZE=100000
for kind in -pie -static; do
  link main $kind main.o large.o
  expect_output large ./main
done
link large.so -shared large.o
link main main.o large.so
expect_output large ./main
