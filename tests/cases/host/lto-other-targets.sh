# With no -m and no native object, bitcode tells the target, however its triple spells that.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
for pair in thumbv7m-none-eabi:ARM armv7a-linux-gnueabi:ARM i386-linux-gnu:80386 arm64-none-elf:AArch64; do
  bitcode start.c --target="${pair%:*}" -fno-unwind-tables <<<'void _start(void) {}'
  link_raw main start.o
  expect "Machine:.* ${pair#*:}$" readelf -h main
done
