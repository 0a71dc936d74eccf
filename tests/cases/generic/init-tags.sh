# The dynamic section announces only the start-up code that this output has itself.
# needs: glibc
compile init.c -fPIC <<<'void _init(void) {} void _fini(void) {} void other(void) {}'
link_raw libinit.so -shared init.o
expect_count 2 '\((INIT|FINI)\)' readelf -d libinit.so
expect_no _ARRAY readelf -d libinit.so

compile plain.c -fPIC <<<'void _init(void); void call(void) { _init(); }'
link_raw libplain.so -shared plain.o libinit.so
expect_no 'INIT|FINI' readelf -d libplain.so

compile main.c <<'EOF'
int puts(const char *);
static void early(void) { puts("preinit"); }
__attribute__((used, section(".preinit_array"))) static void (*entry)(void) = early;
__attribute__((constructor)) static void usual(void) { puts("init"); }
int main(void) { return 0; }
EOF
for kind in -pie -static; do
  link main "$kind" main.o -Wl,--gc-sections
  expect_output $'preinit\ninit' ./main
done
