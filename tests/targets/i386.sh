# 32-bit x86 Linux with glibc. docs/testing.md explains each field.
PACKAGES=(g++-i686-linux-gnu qemu-user)
CC=(i686-linux-gnu-gcc)
CXX=(i686-linux-gnu-g++)
BINUTILS=i686-linux-gnu-%s
# The host's own cache may list another 32-bit libc, which would not match this loader.
RUNNER=(qemu-i386 -L /usr/i686-linux-gnu -E LD_LIBRARY_PATH=.:/usr/i686-linux-gnu/lib)
WORD_SIZE=4
TLSDESC_FLAG=-mtls-dialect=gnu2
ANDROID_TRIPLE=i686-linux-android
CAPABILITIES=(libc glibc gcc c++ eh-frame static-pie ifunc copy-relocations tlsdesc android)
