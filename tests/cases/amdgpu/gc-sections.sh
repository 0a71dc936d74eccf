# Kernels, their descriptors and their notes survive garbage collection, with debug information.
# shellcheck source=../../support/amdgpu.sh
source "$TOP/tests/support/amdgpu.sh"
kernels -g
link out.co a.o b.o -Wl,--gc-sections
load_image out.co
check_kernels out.co
expect_count 4 'PROTECTED.* (first|second)(\.kd)?$' readelf --dyn-syms out.co
expect_count 2 '\.symbol: ' readelf -n out.co
expect_no ' unused$' readelf -s out.co
expect 'b\.cl:3' binutil addr2line -e out.co "$(printf %x "$(symbol_address out.co helper)")"
