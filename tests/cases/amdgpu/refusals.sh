# What the loader could not make sense of is refused.
bad() {
  printf '%s\n.data\n.globl x\nx: .long 0\n' "$1" | compile bad.s
  refused link_raw out -shared bad.o "${@:3}"
  expect_message "$2"
}
bad 's_mov_b32 s0, x@abs32@lo' 'bad\.o:\(\.text\+0x4\).*R_AMDGPU_ABS32_LO.*-fPIC'
bad 's_mov_b32 s0, x@rel32@lo' 'bad\.o:\(\.text\+0x4\).*R_AMDGPU_REL32_LO.*-fPIC'
bad $'.reloc ., R_AMDGPU_RELATIVE64, x\n.quad 0' 'bad\.o:\(\.text\+0x0\).*R_AMDGPU_RELATIVE64 is for the dynamic loader'
bad $'.globl local_memory\n.amdgpu_lds local_memory, 16, 4' 'bad\.o.*local_memory'
bad 's_mov_b32 s0, missing@gotpcrel32@lo' 'undefined symbol: missing' --no-undefined
bad '' 'RELR' --pack-dyn-relocs=relr
warned link_raw stripped -shared bad.o -s
expect_message '\.symtab'
as_lld link_raw stripped -shared bad.o -s

# There is no PLT and no copy relocation to give an executable the address of an import.
printf '.globl f, v\n.type f, @function\nf: s_endpgm\n.data\n.type v, @object\nv: .long 0\n.size v, 4\n' |
  compile library.s
link_raw library.so -shared library.o
for name in f v; do
  compile user.s <<<"s_mov_b32 s0, $name@rel32@lo"
  refused link_raw out user.o library.so -e 0
  expect_message "user\\.o:\\(\\.text\\+0x4\\).*'$name'.*AMDGPU lacks.*-fPIC"
done
