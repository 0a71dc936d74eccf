# One program from GCC's IR, LLVM's bitcode and native code. Each compiler inlines across its files.
# needs: gcc
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
triple=$(cc -dumpmachine)
gcc_ir main.c <<'EOF'
#include <stdio.h>
int twice(int), from_llvm(int);
int from_gcc(int x) { return x + 100; }
int main(int argc, char **argv) { printf("%d\n", from_llvm(twice(argc))); }
EOF
gcc_ir twice.c <<<'int twice(int x) { return 2 * x; }'
bitcode llvm.c --target="$triple" <<'EOF'
int thrice(int), native(int);
int from_llvm(int x) { return native(thrice(x)); }
EOF
bitcode thrice.c --target="$triple" <<<'int thrice(int x) { return 3 * x; }'
compile native.c <<<'int from_gcc(int); int native(int x) { return from_gcc(x); }'
link main main.o twice.o llvm.o thrice.o native.o
expect_output 106 ./main
expect_no ' (twice|thrice)$' nm main
