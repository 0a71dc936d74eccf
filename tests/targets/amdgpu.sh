# AMDGPU code objects for the HSA runtime. Nothing can run them, so the cases read the files.
PACKAGES=(clang-22 llvm-22)
CC=(clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib --ld-path=ld -Qunused-arguments)
CXX=()
BINUTILS=llvm-%s-22
RUNNER=(false)
WORD_SIZE=8
CAPABILITIES=()
