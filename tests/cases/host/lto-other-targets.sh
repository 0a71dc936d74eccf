# With no -m and no native object, bitcode tells the target, however its triple spells that.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
for pair in thumbv7m-none-eabi:ARM armv7a-linux-gnueabi:ARM i386-linux-gnu:80386 arm64-none-elf:AArch64 \
  s390x-linux-gnu:S/390; do
  bitcode start.c --target="${pair%:*}" -fno-unwind-tables <<<'void _start(void) {}'
  link_raw main start.o
  expect "Machine:.* ${pair#*:}$" readelf -h main
done

# A member that nothing wants gets its index without a word about the target's processor.
bitcode start.c --target=s390x-linux-gnu -flto=thin <<<'void _start(void) {}'
bitcode unwanted.c --target=s390x-linux-gnu -flto=thin <<<'void unwanted(void) {}'
link_raw unused start.o --start-lib unwanted.o --end-lib --thinlto-index-only -plugin-opt=mcpu=z13
[[ -e unwanted.o.thinlto.bc ]]
