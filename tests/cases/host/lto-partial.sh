# -r keeps every definition of the IR for a later link, whether it yields code or IR again.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
compile main.c <<<'int a(void), b(void); int main(void) { return a() + b() - 3; }'
gcc_ir a.c <<<'int b(void); int a(void) { return b() - 1; }'
gcc_ir b.c <<<'int b(void) { return 2; }'
bitcode llvm.c <b.c

link merged.o -r a.o b.o -flto
expect __gnu_lto_slim readelf -s merged.o
link_raw joined.o -r a.o b.o
link mixed.o -r a.o llvm.o main.o -flto -flinker-output=nolto-rel
expect_count 3 ' T (a|b|main)$' nm mixed.o
for inputs in 'main.o merged.o' 'main.o joined.o' mixed.o; do
  # shellcheck disable=SC2086
  link main $inputs
  run ./main
done
