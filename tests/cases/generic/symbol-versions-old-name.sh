# The plain name that .symver leaves behind stands for the old version, also after a partial link.
# needs: glibc copy-relocations
echo 'V1 { global: get; count; bump; local: *; }; V2 { global: get; } V1;' >map
compile lib.c -fPIC <<'EOF'
int count = 10;
int get(void) { return 1; }
int get_new(void) { return 2; }
int get_first(void) { return 3; }
void bump(void) { count += get(); }
__asm__(".symver get, get@V1; .symver get_new, get@@V2; .symver get_first, get@");
__asm__(".symver count, count@V1");
EOF
compile main.c -fno-pic <<'EOF'
extern int count;
int get(void), get_old(void), get_first(void), printf(const char *, ...);
void bump(void);
__asm__(".symver get_old, get@V1; .symver get_first, get@; .symver count, count@V1");
int main(void) { bump(), printf("%d %d %d %d\n", get_old(), get(), get_first(), count); }
EOF
link_raw partial.o -r lib.o
for object in lib.o partial.o; do
  link lib.so -shared "$object" -Wl,--version-script=map
  link main -no-pie main.o ./lib.so
  expect_output '1 2 3 11' ./main
done

# A version that no library has cannot be left to the loader, which would take any.
compile open.c -fPIC <<<'int get(void); __asm__(".symver get, get@V0"); int f(void) { return get(); }'
refused link bad.so -shared open.o ./lib.so
expect_message 'undefined symbol: get@V0' 'referenced by open\.o'
