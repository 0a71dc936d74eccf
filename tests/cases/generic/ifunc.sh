# An indirect function has one address, however it is taken, in every kind of executable.
# needs: ifunc
compile define.c -fPIC <<'EOF'
static int chosen(void) { return 7; }
static void *resolve(void) { return chosen; }
int f(void) __attribute__((ifunc("resolve")));
static int local(void) __attribute__((ifunc("resolve")));
int call_local(void) { return local(); }
void *through_got(void) { return f; }
EOF
compile main.c <<'EOF'
#include <assert.h>
int f(void), call_local(void);
void *through_got(void);
int (*in_data)(void) = f;
int main(void) {
  int (*volatile direct)(void) = f;
  assert(f() == 7 && direct() == 7 && in_data() == 7 && call_local() == 7);
  assert(direct == in_data && (void *)direct == through_got());
}
EOF
for kind in $(output_kinds); do
  link main "$kind" main.o define.o
  run ./main
done

link lib.so -shared define.o
link main main.o lib.so
run ./main

recompile main.c -fno-pic
for kind in -no-pie -static; do
  link main "$kind" main.o define.o
  run ./main
done
