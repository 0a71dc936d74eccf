# AMD's loader finds the kernels, and the references in its image lead to the right places.
# shellcheck source=../../support/amdgpu.sh
source "$TOP/tests/support/amdgpu.sh"
gcc -D_GNU_SOURCE "$TOP/tests/support/amdgpu-load.c" -o amdgpu-load
nm --defined-only "$HSA_LIBRARY" >internals
IMAGE_BASE=$((0x7100000000))

for choice in {4,5,6}:{gfx803,gfx900,gfx90a:xnack+,gfx942,gfx1030,gfx1100,gfx1201} 6:gfx{9,11}-generic; do
  processor=${choice#*:}
  flags=(-mcode-object-version="${choice%%:*}" -mcpu="$processor")
  kernels "${flags[@]}" -g
  for collection in --gc-sections --no-gc-sections; do
    link out.co a.o b.o "${flags[@]}" -Wl,$collection
    ./amdgpu-load "$HSA_LIBRARY" out.co image first.kd second.kd open_table <internals >found
    expect "^isa amdgcn-amd-amdhsa--${processor/+/.}$" cat found
    for name in first.kd second.kd open_table; do
      expect "^$name $((IMAGE_BASE + $(symbol_address out.co $name)))$" cat found
    done
    check_kernels out.co
  done
done

# The warning about -s is true, and so is its advice.
warned link stripped.co a.o b.o "${flags[@]}" -Wl,-s
fails ./amdgpu-load "$HSA_LIBRARY" stripped.co image first.kd <internals
expect_message 'does not find first\.kd'
link lean.co a.o b.o "${flags[@]}" -Wl,-S
expect '^first\.kd ' ./amdgpu-load "$HSA_LIBRARY" lean.co image first.kd <internals
