# A function with its own calling convention must be bound before it is called.
# shellcheck source=../../support/riscv64.sh
source "$TOP/tests/support/riscv64.sh"
assemble library.s <<<'.variant_cc odd; function odd; li a0, 0; ret'
assemble main.s <<<'function main; tail odd'
link library.so -shared library.o
expect_no VARIANT_CC readelf -d library.so
link main main.o library.so
expect RISCV_VARIANT_CC readelf -d main
run ./main
