# .symtab keeps globals global and lists imports; only hidden and script-localised symbols turn local.
compile lib.c -fPIC <<'EOF'
int imported(void);
static int file_scope(void) { return imported(); }
__attribute__((visibility("hidden"))) int hidden(void) { return file_scope(); }
__attribute__((weak)) int weak(void) { return 1; }
int scripted(void) { return 2; }
int global(void) { return 3; }
EOF
echo '{ local: scripted; };' >lib.map
link lib.so -shared lib.o -Wl,--version-script=lib.map
for line in 'U imported' 't file_scope' 't hidden' 'W weak' 't scripted' 'T global'; do
  expect " $line\$" nm lib.so
done
expect 'FILE .* lib\.c$' readelf -s lib.so

compile main.c <<<'int imported(void) { return 0; } int main(void) { return 0; }'
link main main.o lib.o
expect ' T global$' nm main
expect_no ' global$' nm -D main
expect_equal "$(symbol_size main global)" "$(symbol_size lib.o global)"
