# After -r, a call's addend must still say where r30 points in the merged .got2.
for calls in -fplt -fno-plt; do
  for name in first second; do
    compile $name.c -fPIC -O2 $calls -DNAME=$name <<'EOF'
int atoi(const char *), first(void);
static const char *volatile text = "20";
int NAME(void) { return atoi(text) + 1; }
EOF
  done
  compile main.c -fPIC -O2 $calls <<<'int first(), second(); int main() { return first() + second() != 42; }'
  link_raw both.o -r first.o second.o
  expect "atoi \+ $(printf %x $((0x8000 + $(section_size first.o .got2))))$" readelf -r both.o
  link_raw all.o -r main.o both.o
  for kind in $(output_kinds); do
    link main "$kind" all.o
    run ./main
  done
  link libboth.so -shared both.o
  link main main.o libboth.so
  run ./main
done
