# IR and native code share COMDAT groups, weak definitions and common symbols.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
counter='inline int &counter() { static int count; return count; }'
compile native.cc <<<"$counter extern \"C\" int native() { return ++counter(); }"
compile others.c -fcommon <<<'char small[8], large[64]; __attribute__((weak)) int weak = 2;'
check() {
  ir main.cc <<EOF
$counter
extern "C" int native(), other(), weak;
int main() { native(), other(); return ++counter() + weak - 4; }
EOF
  ir other.cc <<<"$counter extern \"C\" int other() { return ++counter(); }"
  ir weak.c <<<'__attribute__((weak)) int weak = 1;'
  ir common.c -fcommon <<<'char small[32], large[16];'
  link main main.o weak.o ../native.o ../others.o other.o common.o
  run ./main
  expect_equal "$(symbol_size main small) $(symbol_size main large)" '32 64'
}
for_each_compiler check
