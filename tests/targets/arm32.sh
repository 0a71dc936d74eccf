# 32-bit Arm Linux with glibc, under qemu-user. It has no start file for a static PIE, and unwinds
# through .ARM.exidx.
PACKAGES=(g++-arm-linux-gnueabihf qemu-user qemu-system-arm)
CC=(arm-linux-gnueabihf-gcc)
CXX=(arm-linux-gnueabihf-g++)
BINUTILS=arm-linux-gnueabihf-%s
RUNNER=(qemu-arm -L /usr/arm-linux-gnueabihf)
WORD_SIZE=4
TLSDESC_FLAG=-mtls-dialect=gnu2
ANDROID_TRIPLE=armv7a-linux-androideabi
CAPABILITIES=(libc glibc gcc c++ ifunc copy-relocations tlsdesc android)
