# A static image without an interpreter has a dynamic symbol table if it asks for exports, as a
# kernel does for its modules. It still starts as a static program, with indirect functions and TLS.
compile main.c -fPIC <<'EOF'
int printf(const char *, ...);
__thread int value = 7;
int service(void) { return value; }
int main(void) { printf("%d\n", service()); }
EOF
for option in -E --export-dynamic-symbol=service; do
  link image -static main.o -Wl,--no-dynamic-linker,$option
  expect ' T service$' nm -D image
  expect_output 7 ./image
done
link plain -static main.o -Wl,-E
expect_no DYNSYM readelf -S plain
