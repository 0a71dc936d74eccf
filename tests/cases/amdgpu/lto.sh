# Kernels from bitcode. clang passes no -m, so only the bitcode's triple names the target.
# shellcheck source=../../support/amdgpu.sh
source "$TOP/tests/support/amdgpu.sh"
kernels -flto
expect_equal "$(head -c 2 a.o)" BC
link_raw out.co --no-undefined -shared -plugin-opt=mcpu=gfx900 a.o b.o
load_image out.co
check_kernels out.co
expect_count 2 '\.symbol: +(first|second)\.kd' readelf -n out.co
