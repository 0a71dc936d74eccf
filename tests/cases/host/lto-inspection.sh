# lld's options that show what LLVM did, or split its work, reach the plugin.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
bitcode main.c <<<'int f(int); int main(int argc, char **argv) { return f(argc) - 2; }'
bitcode f.c <<<'int f(int x) { return x + 1; }'
link main main.o f.o -Wl,--lto-partitions=2,--lto-obj-path=part,--disable-verify \
  -Wl,--opt-remarks-filename=remarks,--opt-remarks-format=yaml,--opt-remarks-passes=inline
run ./main
expect ' T main$' nm part part1
expect 'Name: +Inlined' cat remarks
link_raw text -e main main.o f.o --lto-emit-asm
expect '^main:' cat text
link_raw bits -e main main.o f.o --lto-emit-llvm
expect 'define .*@main' llvm-dis-22 bits -o -
