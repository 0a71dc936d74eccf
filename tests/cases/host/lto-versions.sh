# Versions mean in IR what they mean in native code.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
echo 'V1 { global: get; local: *; }; V2 { global: get; } V1;' >map
compile main.c <<'EOF'
int get(void), get_old(void);
__asm__(".symver get_old, get@V1");
int main(void) { return get_old() != 1 || get() != 2; }
EOF
check() {
  ir lib.c <<'EOF'
#ifdef __clang__
#define VERSIONED(name, version) __asm__(".symver " #name ", " version); int name(void)
#else
#define VERSIONED(name, version) __attribute__((symver(version))) int name(void)
#endif
VERSIONED(get, "get@V1") { return 1; }
VERSIONED(get_new, "get@@V2") { return 2; }
VERSIONED(inner, "private@V1") { return 3; }
EOF
  link lib.so -shared lib.o -Wl,--version-script=../map
  expect_equal "$(nm -D --defined-only -j lib.so | grep -v ^V | LC_ALL=C sort | xargs)" 'get@@V2 get@V1'
  link main ../main.o ./lib.so
  run ./main
}
for_each_compiler check
