# Only the wanted IR of an archive, a thin archive or --start-lib is compiled.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
check() {
  ir main.c <<<'int a(void), b(void), c(void); int main(void) { return a() + b() + c() - 7; }'
  ir a.c <<<'int native(void); int a(void) { return native(); }'
  compile native.c <<<'int native(void) { return 1; }'
  ir b.c <<<'int b(void) { return 2; }'
  ir c.c <<<'int c(void) { return 4; }'
  ir unwanted.c <<'EOF'
void missing(void);
int a(void) { return 0; }
__attribute__((constructor)) static void start(void) { missing(); }
EOF
  ar rcS liba.a native.o a.o unwanted.o
  ar rcST libb.a b.o
  link main liba.a main.o libb.a -Wl,--start-lib c.o unwanted.o -Wl,--end-lib
  run ./main
}
for_each_compiler check
