# -z unique-symbol numbers the local symbols, so that no two symbols have one name.
# needs: libc
for name in one two; do
  compile $name.c <<<"static int step(void) { return 1; } int $name(void) { return step(); }"
done
compile main.c <<'EOF'
int one(void), two(void);
int taken __asm__("step.1") = 1;
static volatile int similar __asm__("step.0") = 1;
int main(void) { return one() + two() + taken + similar != 4; }
EOF
steps() { nm "$1" | awk '$3 ~ /^step/ { print $3 }' | LC_ALL=C sort | paste -sd ' '; }

link main main.o one.o two.o -Wl,-z,unique-symbol,--emit-relocs
run ./main
expect_equal "$(steps main)" 'step.0 step.0.0 step.1 step.2'
expect ' FILE .* one\.c$' readelf -s main

link_raw both.o -r -z unique-symbol one.o two.o
expect_equal "$(steps both.o)" 'step.0 step.1'
link again main.o both.o
run ./again

link_raw both.o -r -z unique-symbol -z nounique-symbol one.o two.o
expect_equal "$(steps both.o)" 'step step'
