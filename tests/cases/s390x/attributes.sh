# The output has the vector ABI of its objects. A mixture earns a warning.
echo 'typedef int four __attribute__((vector_size(16))); four NAME(four a) { return a + a; }' >f.c
cc -c f.c -DNAME=soft -march=z13 -mno-vx -o soft.o
cc -c f.c -DNAME=hard -march=z13 -mvx -o hard.o
compile plain.c <<<'int plain;'

link_raw out.so -shared plain.o
expect_no gnu.attributes readelf -S out.so
link_raw out.so -shared plain.o soft.o
expect 'ABI_Vector: software' readelf -A out.so
link_raw joined.o -r hard.o plain.o
expect 'ABI_Vector: hardware' readelf -A joined.o

warned link_raw out.so -shared soft.o joined.o
expect_message 'joined\.o: was compiled with -mvx, but soft\.o with -mno-vx'
expect 'ABI_Vector: hardware' readelf -A out.so
link_raw out.so -shared soft.o hard.o --no-warn-mismatch

compile later.s <<<'.gnu_attribute 8, 3'
warned link_raw out.so -shared later.o
expect_message 'later\.o: has the unknown vector ABI 3'
overwrite hard.o .gnu.attributes 1 <<<'zzz'
refused link_raw bad.so -shared hard.o
expect_message 'hard\.o: \.gnu\.attributes is damaged'
