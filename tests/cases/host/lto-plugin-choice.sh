# The plugin is the one that -plugin names, or else that of the LLVM that wrote the bitcode.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
echo 'int main(void) { return 0; }' | tee old.c | bitcode new.c
ccache clang-14 -c -fPIC -flto old.c
link old old.o -Wl,--save-temps
expect 'LLVM14' llvm-bcanalyzer-22 --dump old.0.5.precodegen.bc
run ./old
judge_link new clang-22 --ld-path="$LINKER" -flto new.o -o new
run ./new
refused link_raw bad new.o -plugin /usr/lib/llvm-14/lib/LLVMgold.so
expect_message 'new\.o: ' 'as new as its compiler'
