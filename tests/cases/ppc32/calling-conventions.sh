# Callers that keep different things in r30, or nothing, call one import in one link.
shared_library libadd.c <<<'int base = 100; int add(int n) { return base + n; }'
for style in pic PIC pie PIE no-pic; do
  compile "caller-$style.c" "-f$style" -O2 -DNAME="from_${style/-/_}" <<'EOF'
extern int base, add(int);
int NAME(int n) { return add(n) + base; }
void *POINTER(void) { return add; }
EOF
  objcopy --redefine-sym POINTER="pointer_${style/-/_}" "caller-$style.o"
done
compile main.c -fPIC <<'EOF'
#include <assert.h>
#define CHECK(style) { \
  int from_##style(int) __attribute__((weak)), (*pointer_##style(void))(int) __attribute__((weak)); \
  if (from_##style) { \
    assert(from_##style(1) == 201 && pointer_##style() == add && pointer_##style()(2) == 102); \
    count++; \
  } }
int add(int), printf(const char *, ...);
int main(void) {
  int count = 0;
  CHECK(pic) CHECK(PIC) CHECK(pie) CHECK(PIE) CHECK(no_pic)
  printf("%d\n", count);
}
EOF
for binding in lazy now; do
  link fixed -no-pie main.o caller-*.o libadd.so -Wl,-z,$binding
  expect_output 5 ./fixed
  link moving -pie main.o caller-{pic,PIC,pie,PIE}.o libadd.so -Wl,-z,$binding
  expect_output 4 ./moving
  link libcallers.so -shared caller-{pic,PIC}.o libadd.so -Wl,-z,$binding
  link user main.o libcallers.so libadd.so -Wl,--no-as-needed libcallers.so
  expect_output 2 ./user
done
link static -static main.o caller-*.o libadd.o
expect_output 5 ./static
