# DWARF is valid after the link, compressed on the way in or not, and needs no dynamic relocations.
cat >one.c <<'EOF'
__thread int per_thread = 1;
struct a_rather_long_structure_name { int a_rather_long_member_name[4]; } global;
int one(void) { return per_thread + global.a_rather_long_member_name[0]; }
EOF
compile main.c -g <<<'int one(void); int main(void) { return one() != 1; }'
for version in 4 5; do
  recompile one.c -gdwarf-$version
  link plain main.o one.o -Wl,--build-id=none
  run ./plain
  expect 'No errors' llvm-dwarfdump-22 --verify plain
  address=$(printf %#x "$(symbol_address plain one)")
  expect 'one\.c:3' llvm-symbolizer-22 -e plain "$address"
  expect 'a_rather_long_member_name' llvm-dwarfdump-22 --debug-info plain
done

link stripped main.o one.o -Wl,-S
expect_equal "$(readelf -r plain | grep -c ' R_')" "$(readelf -r stripped | grep -c ' R_')"

for format in zlib zstd; do
  llvm-objcopy-22 --compress-debug-sections=$format one.o packed.o
  expect '\.debug_info .* C ' readelf -S packed.o
  link unpacked main.o packed.o -Wl,--build-id=none
  for section in .debug_info .debug_line .debug_str; do
    expect_equal "$(section_bytes unpacked $section)" "$(section_bytes plain $section)"
  done
done
