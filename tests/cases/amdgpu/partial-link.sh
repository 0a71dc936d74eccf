# Kernels go through -r, skald's or lld's, and --emit-relocs keeps their relocations.
# shellcheck source=../../support/amdgpu.sh
source "$TOP/tests/support/amdgpu.sh"
kernels -mcpu=gfx906
link_raw both.o -r a.o b.o
expect_equal "$(readelf -h both.o | grep -E 'ABI|Flags')" "$(readelf -h a.o | grep -E 'ABI|Flags')"
ld.lld-22 -r -o theirs.o a.o b.o
link_raw ours.co -shared both.o
link_raw theirs.co -shared theirs.o
ld.lld-22 -shared -o by-lld.co both.o
for output in ours.co theirs.co by-lld.co; do
  load_image $output
  check_kernels $output
done
link_raw kept.co -shared -q both.o
expect_equal "$(kept_relocs kept.co .text | cut -d" " -f2)" "$(kept_relocs both.o ".text.*" | cut -d" " -f2)"
expect R_AMDGPU_REL64 kept_relocs kept.co .rodata
