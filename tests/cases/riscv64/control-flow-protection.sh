# The output claims Zicfilp and Zicfiss if every object does, and its PLT then has landing pads.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
note() { echo ".section .note.gnu.property, \"a\"; .balign 8; .long 4, 16, 5; .asciz \"GNU\"; .long 0xc0000000, 4, $1, 0"; }
shared_library lib.c <<<'int one(int n) { return n + 1; } int two(int n) { return n + 2; }'
assemble main.s <<<"function _start; li a0, -3; call one; call two; exit; $(note 3)"
assemble stack.s <<<"$(note 2)"

link main -nostdlib main.o lib.so -Wl,-z,lazy
expect 'feature: ZICFILP-unlabeled, ZICFISS$' llvm-readelf-22 -n main
expect_count 3 'auipc\s+zero' objdump -d -j .plt main
run ./main
link main -nostdlib main.o stack.o lib.so
expect 'feature: ZICFISS$' llvm-readelf-22 -n main
expect_no 'auipc\s+zero' objdump -d -j .plt main
