# A library has an interpreter only if it brings its own .interp section.
compile lib.c -fPIC <<<'int f(void) { return 1; }'
link lib.so -shared lib.o -Wl,--dynamic-linker=/ignored
expect_no INTERP readelf -l lib.so

compile interp.c <<<'const char path[] __attribute__((section(".interp"))) = "/own/loader";'
link lib.so -shared lib.o interp.o
expect 'interpreter: /own/loader\]' readelf -l lib.so

compile main.c <<<'int main(void) { return 0; }'
link main main.o -Wl,--dynamic-linker=/first,--dynamic-linker=/second
expect 'interpreter: /second\]' readelf -l main
