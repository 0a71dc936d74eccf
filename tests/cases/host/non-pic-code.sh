# Code that was not compiled for a shared library is refused with the place and the remedy.
compile fixed.c -fno-pic <<<'int value; int *address(void) { return &value; }'
for kind in -shared -pie; do
  refused link_raw out "$kind" -e address fixed.o
  expect_message 'fixed\.o' '\.text' value 'recompile with -fPI[CE]'
done
