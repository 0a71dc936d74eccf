# RISC-V 64 Linux with glibc, under qemu-user. docs/testing.md explains each field.
PACKAGES=(g++-riscv64-linux-gnu clang-22 lld-22 llvm-22 qemu-user)
CC=(riscv64-linux-gnu-gcc)
CXX=(riscv64-linux-gnu-g++)
BINUTILS=riscv64-linux-gnu-%s
RUNNER=(qemu-riscv64 -L /usr/riscv64-linux-gnu)
WORD_SIZE=8
ANDROID_TRIPLE=riscv64-linux-android
CAPABILITIES=(libc glibc gcc c++ eh-frame ifunc copy-relocations android)
