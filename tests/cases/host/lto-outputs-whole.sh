# The files that LLVM's plugin makes for the user replace the old ones whole, or not at all.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
bitcode main.c <<<'char text[9999] = {1, [9998] = 1}; int main(void) { return text[2]; }'
mkdir temporary
export TMPDIR=$PWD/temporary

for options in --lto-emit-llvm --lto-emit-asm '--lto-obj-path=made -o program' \
  '--thinlto-index-only=made -o program'; do
  read -r -a words <<<"$options"
  echo old >cached
  ln -f cached made
  "$LINKER" -E -shared main.o -o made "${words[@]}"
  expect_equal "$(<cached)" old
  [[ -f made && ! made -ef cached ]]
done

# The compiler runs out of room, or meets an error half way.
echo old >made
(ulimit -c 0 -f 1 && refused link_raw made -shared main.o --lto-emit-llvm)
bitcode wrong.c <<<'void f(void) { __asm__("nonsense"); }'
refused link_raw program -shared wrong.o --lto-obj-path=made
expect_equal "$(<made)" old

# Each module's object is kept, however few descriptors there are, and even if the link fails.
bitcode module.c -flto=thin <<<'int missing(void); __attribute__((weak)) int f(void) { return missing(); }'
for i in {1..40}; do cp module.o "module$i.o"; done
(ulimit -n 30 && refused link_raw program -e f module?*.o --lto-obj-path=part --threads=2)
[[ -s part1 && -s part40 ]]
(ulimit -n 30 && link_raw program -shared module?*.o --lto-obj-path=part --threads=2)

# A numbered name may be an input's.
cp module.o part1
refused link_raw program -shared part1 --lto-obj-path=part
expect_message 'that is the input part1'
cmp part1 module.o
expect_equal "$(ls -A temporary)$(find . -name '.skald-*')" ''
