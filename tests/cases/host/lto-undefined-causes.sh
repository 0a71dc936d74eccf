# The cause of an undefined symbol may be a definition that LTO drops as unused.
source "$TOP/tests/support/toolchains.sh"
echo 'int colour(void); int main(void) { return colour(); }' >main.c
echo 'int color(void) { return 0; }' >other.c
for compiler in gcc clang-22; do
  use_compiler $compiler
  recompile main.c -g -O1 -flto
  recompile other.c -g -O1 -flto
  archive libother.a other.o
  refused link main -flto main.o other.o
  expect_message 'referenced by (.*/)?main\.c:1 in main' ' other\.o defines color, which is spelt nearly'
  refused link main -flto main.o libother.a
  expect_message 'libother\.a\(other\.o\) defines color'
done
