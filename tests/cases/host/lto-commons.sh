# A common symbol has the greatest size and alignment of its mentions, in whatever kind of file.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
compile native.c -fcommon <<<'char before; char mixed[300];'
check() {
  ir main.c -fcommon "$@" <<'EOF'
__attribute__((aligned(4096))) char table[8], mixed[8];
char *volatile pointers[] = {table, mixed};
#ifndef __clang__
#define CHECKED 1 // Between two of its own files, GCC takes the alignment of the larger.
#else
#define CHECKED 0
#endif
int main(void) { return ((long)pointers[CHECKED] | (long)pointers[1]) % 4096 != 0; }
EOF
  ir large.c -fcommon "$@" <<<'char first; char table[4000]; char *keep = &first;'
  link main -w ../native.o large.o main.o -Wl,-u,keep
  run ./main
  link main -w main.o large.o ../native.o
  expect_equal "$(symbol_size main table) $(symbol_size main mixed)" '4000 300'
}
for_each_compiler check
mkdir thin
cd thin || exit
ir() { bitcode "$@"; }
check -flto=thin
