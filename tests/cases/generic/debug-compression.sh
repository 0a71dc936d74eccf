# Compressed debug sections hold the same bytes, in one shard or several.
compile main.c -g <<<'int puts(const char *); int main(void) { puts("packed"); }'
compile large.s <<'EOF'
.section .debug_large, "", %progbits
.fill 300000, 4, 0x01020304
.dc.a main
.section .debug_tiny, "", %progbits
.byte 1
EOF
link plain main.o large.o
for method in zlib zstd; do
  link $method main.o large.o -Wl,--compress-debug-sections=$method
  expect_output packed ./$method
  expect '\.debug_large .* C ' readelf -S $method
  expect_no '\.debug_tiny .* C ' readelf -S $method
  expect_true "$(stat -c %s $method) < $(stat -c %s plain) - 1000000"
  for section in .debug_large .debug_info; do
    expect_equal "$(readelf -z -p $section $method | tail -n +3 | cksum)" \
      "$(readelf -p $section plain | tail -n +3 | cksum)"
  done
done

# A shard that does not compress comes out larger than it went in.
python3 -c 'import random, sys; sys.stdout.buffer.write(random.Random(1).randbytes(1 << 20))' >noise
compile mixed.s <<<'.section .debug_mixed, "", %progbits; .incbin "noise"; .zero 100000'
link_raw packed.o -r --compress-debug-sections=zlib mixed.o
expect '\.debug_mixed .* C ' readelf -S packed.o
llvm-objcopy-22 --decompress-debug-sections packed.o unpacked.o
llvm-objcopy-22 --dump-section .debug_mixed=bytes unpacked.o
cmp -n $((1 << 20)) noise bytes

link_raw joined.o -r --build-id --compress-debug-sections=zstd main.o large.o
expect '\.debug_large .* C ' readelf -S joined.o
expect 'Build ID: 0*[1-9a-f]' readelf -n joined.o
link again joined.o
expect 'DW_AT_name.*"main"' llvm-dwarfdump-22 --debug-info again
