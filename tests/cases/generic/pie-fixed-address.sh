# -Ttext-segment says where even a PIE is loaded.
# needs: glibc
compile main.c -fPIE <<'EOF'
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
const char *start = __ehdr_start;
int printf(const char *, ...);
int main(void) { printf("%p\n", (void *)start); }
EOF
link fixed -pie main.o -Wl,-Ttext-segment=0x7000000
expect 'Type: +EXEC' readelf -h fixed
expect_output 0x7000000 ./fixed

for option in -Ttext-segment=0 --image-base=0x7000000; do
  link moving -pie main.o -Wl,$option
  expect 'Type: +DYN' readelf -h moving
done
compile library.c -fPIC <<<'int value;'
link library.so -shared library.o -Wl,-Ttext-segment=0x7000000
expect 'Type: +DYN' readelf -h library.so
