# A library from IR exports what it would from native code, in the same versions.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
echo 'V1 { global: f; plain; archived; hidden; local: *; }; V2 { global: f; } V1;' >versions
check() {
  ir lib.c <<'EOF'
#ifdef __clang__
__asm__(".symver old, f@V1\n.symver new, f@@V2");
#else
__attribute__((symver("f@V1"))) int old(void);
__attribute__((symver("f@@V2"))) int new(void);
#endif
int old(void) { return 1; }
int new(void) { return 2; }
int archived(void);
int plain(void) { return 4; }
int unlisted(void) { return 0; }
__attribute__((visibility("hidden"))) int hidden(void) { return 0; }
EOF
  ir archived.c <<<'int archived(void) { return 8; }'
  ar rcS libarchived.a archived.o
  compile native.c -fPIC <<<'int archived(void); int native(void) { return archived(); }'
  link lib.so -shared lib.o native.o libarchived.a \
    -Wl,--version-script=../versions,--no-undefined-version,--exclude-libs=ALL
  expect_equal "$(nm -D --defined-only lib.so | awk '$2 == "T" { print $3 }' | sort | xargs)" \
    'f@@V2 f@V1 plain@@V1'
  expect_no unlisted nm lib.so
  compile main.c <<<'int f(void), plain(void); int main(void) { return f() + plain() - 6; }'
  link main main.o lib.so
  run ./main
}
for_each_compiler check
