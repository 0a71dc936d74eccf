# x86-64 Linux with glibc: the machine that the tests run on. docs/testing.md explains each field.
PACKAGES=(gcc g++ binutils)
CC=(gcc)
CXX=(g++)
BINUTILS=%s
RUNNER=()
WORD_SIZE=8
TLSDESC_FLAG=-mtls-dialect=gnu2
ANDROID_TRIPLE=x86_64-linux-android
CAPABILITIES=(libc glibc gcc c++ eh-frame static-pie ifunc copy-relocations tlsdesc android sframe)
