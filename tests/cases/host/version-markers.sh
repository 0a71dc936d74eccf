# Each version is also an absolute symbol, which Debian's packaging looks for. lld makes none.
echo 'V1 { global: f; local: *; }; V2 {} V1; g { global: g; };' >versions
shared_library lib.c -Wl,--version-script=versions <<<'int f(void) { return 1; } int g(void) { return 2; }'
expect_count 2 '^0+ g +DO \*ABS\*\s+0+ +(V1 +V1|V2 +V2)$' objdump -T lib.so
expect ' A V1$' nm -D lib.so
expect_count 1 ' g$' objdump -T lib.so

# Another library may have versions of the same names.
echo 'V1 { global: f; };' >other-versions
shared_library other.c lib.so -Wl,--version-script=other-versions <<<'int f(void) { return 3; }'
expect '\*ABS\*.* V1$' objdump -T other.so
compile main.c <<<'int f(void), g(void); int main(void) { return f() + g() != 5; }'
link main main.o other.so lib.so
run ./main

as_lld link_raw as-lld.so -shared lib.o --version-script=versions
expect_no ABS objdump -T as-lld.so
