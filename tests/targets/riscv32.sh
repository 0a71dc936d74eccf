# RISC-V 32. Debian has no Linux C library for it, so the cases are freestanding under qemu-user, or
# use picolibc on qemu's virt board.
PACKAGES=(gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf clang-22 lld-22 llvm-22 qemu-user
  qemu-system-misc)
CC=(riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32)
CXX=(riscv64-unknown-elf-g++ -march=rv32imac -mabi=ilp32)
BINUTILS=riscv64-unknown-elf-%s
RUNNER=(qemu-riscv32)
WORD_SIZE=4
CAPABILITIES=()
