# IBM Z Linux with glibc, under qemu-user. Its glibc has no start file for a static PIE.
PACKAGES=(g++-s390x-linux-gnu qemu-user)
CC=(s390x-linux-gnu-gcc)
CXX=(s390x-linux-gnu-g++)
BINUTILS=s390x-linux-gnu-%s
RUNNER=(qemu-s390x -L /usr/s390x-linux-gnu)
WORD_SIZE=8
CAPABILITIES=(libc glibc gcc c++ eh-frame ifunc copy-relocations)
