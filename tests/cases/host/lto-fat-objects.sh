# A fat object's IR is linked if its compiler's plugin is asked for, and otherwise its code.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
echo 'int unused(void) { return 1; } int main(void) { return 0; }' >source
gcc_ir gcc.c -ffat-lto-objects <source
bitcode llvm.c -ffat-lto-objects <source
link gcc-ir gcc.o
link_lld llvm-ir llvm.o -flto -ffat-lto-objects
link_lld gcc-code gcc.o
link llvm-code llvm.o
for program in {gcc,llvm}-{ir,code}; do run "./$program"; done
expect_no unused nm gcc-ir llvm-ir
expect_count 2 unused nm gcc-code llvm-code
