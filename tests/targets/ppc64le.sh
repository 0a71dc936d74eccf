# 64-bit little-endian PowerPC Linux with glibc, under qemu. Its glibc has no start file for a static
# PIE, and its compilers reach every import through the TOC.
PACKAGES=(g++-powerpc64le-linux-gnu qemu-user)
CC=(powerpc64le-linux-gnu-gcc)
CXX=(powerpc64le-linux-gnu-g++)
BINUTILS=powerpc64le-linux-gnu-%s
RUNNER=(qemu-ppc64le -cpu power10 -L /usr/powerpc64le-linux-gnu)
WORD_SIZE=8
CAPABILITIES=(libc glibc gcc c++ eh-frame ifunc)
