# Hexagon under qemu, which decodes nothing later than v67. Debian has no C library for it, so the
# cases are freestanding, except when tests/slow/hexagon-musl names the one that it has built.
PACKAGES=(clang-22 llvm-22 qemu-user)
CC=(clang-22 --target=hexagon-unknown-linux-musl -mv67 --ld-path=ld -Qunused-arguments)
BINUTILS=llvm-%s-22
RUNNER=(qemu-hexagon)
WORD_SIZE=4
LEAST_PAGE_SIZE=65536
CAPABILITIES=()
if [[ ${HEXAGON_SYSROOT:-} ]]; then
  # musl does not set gp, so there can be no small data.
  CC+=(--sysroot="$HEXAGON_SYSROOT" -G0)
  RUNNER+=(-L "$HEXAGON_SYSROOT")
  CAPABILITIES=(libc copy-relocations)
fi
CXX=("${CC[@]}" --driver-mode=g++ -nostdlib++ -fno-exceptions)
