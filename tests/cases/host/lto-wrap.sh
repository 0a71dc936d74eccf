# --wrap works even when the caller, the wrapper and the wrapped function are all IR.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
check() {
  ir main.c <<<'int f(void); int main(void) { return f() - 11; }'
  ir f.c <<<'int f(void) { return 1; }'
  ir wrapper.c <<<'int __real_f(void); int __wrap_f(void) { return __real_f() + 10; }'
  link main main.o f.o wrapper.o -Wl,--wrap=f
  run ./main
  expect ' T f$' nm main
}
for_each_compiler check
