# 32-bit PowerPC Linux with glibc, under qemu. Its glibc has no start file for a static PIE.
PACKAGES=(g++-powerpc-linux-gnu qemu-user)
CC=(powerpc-linux-gnu-gcc)
CXX=(powerpc-linux-gnu-g++)
BINUTILS=powerpc-linux-gnu-%s
RUNNER=(qemu-ppc -L /usr/powerpc-linux-gnu)
WORD_SIZE=4
CAPABILITIES=(libc glibc gcc c++ eh-frame ifunc copy-relocations)
