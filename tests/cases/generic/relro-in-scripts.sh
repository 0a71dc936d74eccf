# Under GNU ld's script, RELRO spares variables: in a library that has no PLT, and as orphans.
# needs: glibc gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile counter.c -fPIC <<'EOF'
static int count = 1, calls;
int next(void) { return count++ + calls++; }
EOF
compile main.c <<<'int next(void); int main(void) { return next() != 1 || next() != 3; }'
gnu_ld -shared --verbose | script_between_rules >whole.ld
sed -E '/^  \.(data|bss) +:$/,/^ *}$/d' whole.ld | sed '/__global_pointer/,/;/d' >partial.ld
expect_no '^  \.data ' cat partial.ld
for script in whole.ld partial.ld; do
  link_raw counter.so -shared counter.o -z relro -T $script
  expect GNU_RELRO readelf -l counter.so
  link main main.o counter.so
  run ./main
done
