# A function with its own calling convention must be bound before it is called.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble library.s <<<'.variant_cc odd; function odd; li a0, 0; ret'
assemble main.s <<<'function main; tail odd'
link library.so -shared library.o
expect_no VARIANT_CC readelf -d library.so
link main main.o library.so
expect RISCV_VARIANT_CC readelf -d main
run ./main

# Any mention can set the mark, whatever the others and the library say.
assemble plain.s <<<'call late'
assemble marked.s <<<'.variant_cc late; call late'
assemble defining.s <<<'function late; ret'
link_raw defining.so -shared defining.o
link_raw user.so -shared plain.o marked.o defining.so
expect RISCV_VARIANT_CC readelf -d user.so
expect 'VARIANT_CC.* late' readelf --dyn-syms user.so
