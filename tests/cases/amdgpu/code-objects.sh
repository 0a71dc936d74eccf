# As clang's linker, for each version of code object: calls, pointers, descriptors and notes.
# shellcheck source=../../support/amdgpu.sh
source "$TOP/tests/support/amdgpu.sh"
for choice in 4:gfx906 5:gfx1201 6:gfx11-generic; do
  version=${choice%:*} flags=(-mcode-object-version="${choice%:*}" -mcpu="${choice#*:}")
  kernels "${flags[@]}"
  link out.co a.o b.o "${flags[@]}"
  load_image out.co
  check_kernels out.co
  expect_equal "$(readelf -h out.co | grep -E 'ABI|Flags')" "$(readelf -h a.o | grep -E 'ABI|Flags')"
  expect "ABI Version: +$((version - 2))" readelf -h out.co
done
expect skald readelf -p .comment out.co
expect 'Type: +DYN' readelf -h out.co
expect 'Entry point address: +0x0$' readelf -h out.co
expect_equal "$(segments out.co INTERP)" ''
expect_equal "$(segments out.co LOAD | awk 'NR == 1 { print $2 }')" 0
expect_equal "$(segments out.co NOTE | awk '{ print $3 }')" \
  $(($(section_size a.o .note) + $(section_size b.o .note)))
expect_count 2 '\.symbol: +(first|second)\.kd' readelf -n out.co
