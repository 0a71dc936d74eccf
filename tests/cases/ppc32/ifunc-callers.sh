# An indirect function works by call and by pointer, whatever its caller keeps in r30.
for style in pic PIC pie PIE no-pic; do
  compile function.c "-f$style" -O2 <<'EOF'
static int chosen(void) { return 42; }
static void *resolve(void) { return chosen; }
int function(void) __attribute__((ifunc("resolve")));
int (*stored)(void) = function;
EOF
  compile main.c "-f$style" -O2 <<'EOF'
#include <assert.h>
#include <stdlib.h>
extern int function(void), (*stored)(void);
int main(void) {
  int (*volatile taken)(void) = function;
  assert(function() == 42 && stored() == 42 && taken() == 42);
  atexit((void (*)(void))taken);
}
EOF
  for kind in $(output_kinds); do
    [[ $style$kind != no-pic-pie ]] || continue
    link main "$kind" main.o function.o
    run ./main
  done
done
