# Big-endian 32-bit Arm. Debian has no C library for it, so the cases are freestanding under
# qemu-user, which tells BE8 from BE32 by the file's header.
PACKAGES=(g++-arm-linux-gnueabihf qemu-user)
CC=(arm-linux-gnueabihf-gcc -mbig-endian)
CXX=(arm-linux-gnueabihf-g++ -mbig-endian)
BINUTILS=arm-linux-gnueabihf-%s
RUNNER=(qemu-armeb)
WORD_SIZE=4
CAPABILITIES=()
