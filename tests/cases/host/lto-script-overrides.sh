# A definition that a script first inspects and then overrides is not inlined into other files.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
check() {
  ir main.c <<'EOF'
int old(void), kept(void), printf(const char *, ...);
extern const int numbers[];
int main(void) { printf("%d %d %d\n", old(), kept(), numbers[0]); }
EOF
  ir old.c <<<'int old(void) { return 1; } int kept(void) { return 3; } const int numbers[] = {4, 5};'
  ir new.c <<<'int new(void) { return 2; }'
  echo 'old = DEFINED(old) ? new : 0; kept = DEFINED(kept) ? kept : new; numbers += 4;' >script.ld
  link main main.o old.o new.o script.ld
  expect_output '2 3 5' ./main
  expect ' T kept$' nm main
}
for_each_compiler check
