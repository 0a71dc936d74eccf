# Objects must agree on how arguments are passed, unless one of them passes none of that kind.
compile start.s <<<'.globl _start; _start: nop'
compile hard.c <<<'double hard(double x) { return x; }'
compile soft.c -msoft-float <<<'double soft(double x) { return x; }'
compile integer.c -msoft-float -fno-pic <<<'int integer(int x) { return x; }'
compile narrow.c -mlong-double-64 <<<'long double narrow(long double x) { return x; }'
compile wide.c <<<'long double wide(long double x) { return x; }'
compile generic.s <<<'.gnu_attribute 8, 1'
compile altivec.s <<<'.gnu_attribute 8, 2'
compile spe.s <<<'.gnu_attribute 8, 3'

link_raw merged -m elf32ppc start.o integer.o hard.o wide.o generic.o altivec.o generic.o
expect 'ABI_FP: hard float, 128-bit IBM' readelf -A merged
expect 'ABI_Vector: AltiVec' readelf -A merged

refused link_raw refused start.o hard.o soft.o narrow.o wide.o altivec.o spe.o
expect_message 'soft\.o.*-msoft-float.*hard\.o.*-mhard-float' 'wide\.o.*narrow\.o.*-mlong-double-64' \
  'spe\.o.*altivec\.o'

compile moving.c -mrelocatable <<<'int moving;'
compile either.c -mrelocatable-lib <<<'void _start(void) {}'
link_raw library either.o
expect 'Flags: +0x8000,' readelf -h library
link_raw program moving.o either.o
expect 'Flags: +0x10000,' readelf -h program
link_raw pinned either.o integer.o
expect 'Flags: +0x0$' readelf -h pinned
warned link_raw pinned moving.o either.o integer.o
expect_message 'moving\.o.*-mrelocatable.*integer\.o'
link_raw forced start.o hard.o soft.o moving.o --no-warn-mismatch

compile future.s <<<'.gnu_attribute 20, 1; .gnu_attribute 66, 1'
warned link_raw main start.o future.o
expect_count 1 'future\.o.*unknown mandatory tag' messages
as_lld link_raw main start.o future.o
