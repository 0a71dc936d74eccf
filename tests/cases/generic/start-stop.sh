# __start_NAME and __stop_NAME bracket a section, and keep all its pieces through --gc-sections.
compile one.c <<'EOF'
__attribute__((used, section("table"))) static int one = 1;
int missing(void);
__attribute__((used, section("unbracketed"))) static int (*dead)(void) = missing;
EOF
compile two.c <<<'__attribute__((used, section("table"))) static int two = 2;'
compile main.c <<'EOF'
#include <assert.h>
extern int __start_table[], __stop_table[];
extern int __start_absent[] __attribute__((weak));
int main(void) {
  assert(__stop_table - __start_table == 2 && __start_table[0] == 1 && __start_table[1] == 2);
  assert(!__start_absent);
}
EOF
for kind in -pie -static; do
  link main "$kind" main.o one.o two.o -Wl,--gc-sections
  run ./main
  expect_no unbracketed readelf -S main
done

# If nothing is left of the section, it has no bounds.
refused link bad main.o one.o two.o -Wl,--gc-sections,-z,start-stop-gc
expect_message 'undefined.*__start_table' 'start-stop-gc'
compile optional.c -fPIC <<<'extern int __start_table[] __attribute__((weak)); int main(void) { return !!__start_table; }'
link main optional.o one.o two.o -Wl,--gc-sections,-z,start-stop-gc
run ./main
expect_no ' (one|two)$' nm main

refused link bad main.o
expect_message 'undefined.*__start_table'
