# The readers of DWARF, on a big-endian 64-bit target: both indices, with compressed sections in and
# out, 64-bit DWARF, and a unit that is collected.
echo 'struct point { int x; } origin; int work(void); int main(void) { return work(); }' >main.c
clang-22 --target=s390x-linux-gnu -g -gdwarf64 -gpubnames -gz -fPIE -c main.c
compile work.c -g -gz <<<'int n; int work(void) { return n; }'
compile dead.c -g <<<'int dead(void) { return 1; }'
link main main.o dead.o work.o -Wl,--debug-names,--gdb-index,--compress-debug-sections=zlib \
  -Wl,--gc-sections,--gc-debug-info
run ./main
expect_no 'not covered|error:' llvm-dwarfdump-22 --verify main
expect_no 'dead\.c' llvm-dwarfdump-22 --debug-info main
for name in point work n; do
  expect "DW_AT_name\s\(\"$name\"\)" llvm-dwarfdump-22 --find=$name main
  expect "\] $name: " readelf --debug-dump=gdb_index main
done
# .gdb_index is little-endian on every machine.
expect "^0+$(printf %x "$(symbol_address main work)") [0-9a-f]+ 1$" readelf --debug-dump=gdb_index main
