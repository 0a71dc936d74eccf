# A definition in IR survives if anything that the compiler cannot see needs it.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
shared_library libuser.c <<<'int for_library(void); int user(void) { return for_library(); }'
compile native.c <<'EOF'
int for_native(void), provided(void), assigned(void);
__attribute__((weak)) int for_weak(void), overridden(void);
__attribute__((weak)) int overridden(void) { return 0; }
int native(void) { return for_native() + for_weak() + overridden() + provided() + assigned(); }
EOF
echo 'PROVIDE(provided = for_provide);' >provide.ld
check() {
  ir main.c <<'EOF'
#define ONE(name) int name(void) { return 1; }
ONE(for_library) ONE(for_native) ONE(for_weak) ONE(overridden) ONE(for_provide) ONE(for_defsym)
ONE(for_option) ONE(for_export) ONE(for_init) ONE(unused)
int user(void), native(void);
int main(void) { return user() + native() - 6; }
EOF
  link main main.o ../native.o ../libuser.so ../provide.ld -Wl,--defsym=assigned=for_defsym \
    -Wl,-u,for_option,--export-dynamic-symbol=for_export,-init=for_init,-rpath,..
  run ./main
  expect_count 3 ' T for_(option|export|init)$' nm main
  expect_no unused nm main
}
for_each_compiler check
