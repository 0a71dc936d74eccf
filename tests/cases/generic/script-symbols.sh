# Assignments see what the objects and archives define, and aliases keep their types.
compile given.c -fPIC -fdata-sections -ffunction-sections <<'EOF'
int given = 7, shifted[2] = {1, 2};
__thread int own_counter = 3;
int handler(void) { return 1; }
int fallback(void) { return 2; }
EOF
compile member.c <<<'int in_member = 8;'
compile provided.c <<<'int default_hook(void) { return 4; }'
compile unwanted.c <<<'int unwanted = 9;'
archive lib.a member.o provided.o unwanted.o
compile main.c -fPIC <<'EOF'
#include <assert.h>
extern int given, absent, shifted, in_member, optional;
extern __thread int counter;
int chosen(void), defaulted(void), chained(void), hook(void), late(void);
int spare = 5;
extern char rounded[];
char *volatile stored = rounded;
int main(void) {
  assert(given == 7 && in_member == 8 && shifted == 2 && counter == 3);
  assert(absent == 5 && optional == 5);
  assert((unsigned long)stored == (unsigned long)&spare / 16 * 16);
  assert(chosen() == 1 && defaulted() == 2 && chained() == 1 && hook() == 4 && late() == 2);
}
EOF
cat >symbols.ld <<'EOF'
given = DEFINED(given) ? given : spare;
in_member = DEFINED(in_member) ? in_member : spare;
absent = DEFINED(absent) ? absent : spare;
optional = DEFINED(unwanted) ? unwanted : spare;
shifted += 4;
rounded = spare / 16 * 16;
chained = chosen;
chosen = DEFINED(handler) ? handler : fallback;
defaulted = DEFINED(nothing) ? nothing : fallback;
late = SIZEOF(.text) == 0 ? handler : fallback;
counter = !DEFINED(own_counter) ? 0 : own_counter;
PROVIDE(hook = default_hook);
EOF
for kind in -pie -no-pie; do
  link main "$kind" main.o given.o lib.a symbols.ld -Wl,--gc-sections
  run ./main
  expect_count 4 'FUNC .* [0-9]+ (chosen|defaulted|chained|late)$' readelf -s main
  expect_equal "$(symbol_size main given)" 4
  expect_no unwanted nm main
done
