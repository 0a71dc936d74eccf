# AArch64 Linux with glibc, under qemu-user. docs/testing.md explains each field.
PACKAGES=(g++-aarch64-linux-gnu qemu-user)
CC=(aarch64-linux-gnu-gcc)
CXX=(aarch64-linux-gnu-g++)
BINUTILS=aarch64-linux-gnu-%s
RUNNER=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
WORD_SIZE=8
TLSDESC_FLAG=-mtls-dialect=desc
ANDROID_TRIPLE=aarch64-linux-android
CAPABILITIES=(libc glibc gcc c++ eh-frame static-pie ifunc copy-relocations tlsdesc android sframe)
