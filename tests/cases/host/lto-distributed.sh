# Distributed ThinLTO, as Bazel runs it: index, compile each module apart, and link the objects.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
mkdir ir
bitcode ir/main.c -flto=thin <<<'int f(int); int main(int argc, char **argv) { return f(argc) - 2; }'
bitcode ir/f.c -flto=thin <<<'int f(int x) { return x + 1; }'
bitcode ir/unwanted.c -flto=thin <<<'int unwanted(void) { return 0; }'
link_lld main -flto=thin ir/main.o -Wl,--start-lib ir/f.o ir/unwanted.o -Wl,--end-lib \
  -Wl,-plugin-opt,thinlto-index-only=list,-plugin-opt,thinlto-emit-imports-files \
  -Wl,-plugin-opt,'thinlto-prefix-replace=ir;native',-plugin-opt,obj-path=merged.o
[[ ! -e main && -e native/unwanted.o.thinlto.bc ]]
expect_equal "$(xargs <list)" 'native/main.o native/f.o'
expect_equal "$(<native/main.o.imports)" ir/f.o
for name in main f; do
  clang-22 -c -O1 -fPIC -x ir "ir/$name.o" -fthinlto-index="native/$name.o.thinlto.bc" \
    -o "native/$name.o"
done
link main @list merged.o
run ./main

# The index may be made from minimised bitcode, and yet name the full files.
for name in main f; do
  clang-22 -c -O1 -fPIC -flto=thin "ir/$name.c" -fthin-link-bitcode="$name.thin" -o "$name.o"
done
link_raw unused -shared main.thin f.thin --thinlto-index-only --thinlto-emit-imports-files \
  '--thinlto-object-suffix-replace=.thin;.o'
[[ -e main.o.thinlto.bc && ! -e main.thin.thinlto.bc ]]
expect_equal "$(<main.o.imports)" f.o
