# The files that a distributed build declares are written as lld writes them.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
mkdir ir
bitcode ir/main.c -flto=thin <<<'int f(void); int main(void) { return f(); }'
bitcode ir/f.c -flto=thin -ffat-lto-objects <<<'int f(void) { return 0; }'
link_raw main -e main ir/main.o ir/f.o --fat-lto-objects --thinlto-index-only=list \
  '--thinlto-prefix-replace=ir/;index/;native/'
expect_equal "$(xargs <list)" 'native/main.o native/f.o'
[[ -s index/main.o.thinlto.bc && -s index/f.o.thinlto.bc && -d native ]]

# A thin link may happen to have no bitcode, and a link may extract none.
compile start.s <"$TOP/tests/support/exit.s"
link_raw main start.o --thinlto-index-only=list --lto-obj-path=merged.o
[[ ! -e main && -e list && ! -s list && -e merged.o ]]
link_raw main start.o merged.o --start-lib ir/main.o --end-lib --thinlto-emit-index-files \
  --lto-obj-path=kept.o
run ./main
[[ -s ir/main.o.thinlto.bc && -e kept.o ]]

as_lld link_raw text -e main ir/main.o ir/f.o --lto-emit-asm --lto-obj-path=copy
expect '^main:' cat ir/text.lto.main.s
cmp copy1 ir/text.lto.main.s

# Generated code may call memset, and by then it is too late to extract it.
bitcode set.c -flto=thin -fno-builtin <<<'void *memset(void *to, int, unsigned long) { return to; }' -std=c2x
link_raw main -e main ir/main.o ir/f.o --start-lib set.o --end-lib --thinlto-index-only=list
expect_equal "$(xargs <list)" 'ir/main.o set.o'

refused link_raw bad -e main ir/main.o ir/f.o --lto-obj-path=./ir/main.o
expect_message 'that is the input ir/main\.o'
