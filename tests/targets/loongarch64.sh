# LoongArch 64 under qemu. Debian 12 has no C library for it, so the cases are freestanding, except
# when tests/slow/loongarch64-musl or loongarch64-glibc names the one that it has made ready.
PACKAGES=(clang-22 llvm-22 qemu-user)
# Debian 12's qemu lacks the vector instructions. Unasked, clang would reach every import through the
# GOT, and write no unwind tables.
CC=(clang-22 -mno-lsx -fdirect-access-external-data -fasynchronous-unwind-tables --ld-path=ld
  -Qunused-arguments)
BINUTILS=llvm-%s-22
RUNNER=(qemu-loongarch64)
WORD_SIZE=8
LEAST_PAGE_SIZE=16384
TLSDESC_FLAG=-mtls-dialect=desc
CAPABILITIES=(libc eh-frame static-pie copy-relocations tlsdesc)
if [[ ${LOONGARCH64_GLIBC:-} ]]; then
  CC+=(--target=loongarch64-linux-gnu --sysroot="$LOONGARCH64_GLIBC")
  CXX=("${CC[@]}" --driver-mode=g++)
  RUNNER=("$LOONGARCH64_GLIBC/usr/bin/qemu-loongarch64" -L "$LOONGARCH64_GLIBC/usr/loongarch64-linux-gnu")
  CAPABILITIES+=(glibc c++ ifunc)
  return
fi
CC+=(--target=loongarch64-linux-musl)
if [[ ${LOONGARCH64_SYSROOT:-} ]]; then
  CC+=(--sysroot="$LOONGARCH64_SYSROOT" --unwindlib=none)
  RUNNER+=(-L "$LOONGARCH64_SYSROOT")
else
  CAPABILITIES=()
fi
CXX=("${CC[@]}" --driver-mode=g++ -nostdlib++ -fno-exceptions)
