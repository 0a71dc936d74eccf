# The tiny, small and large models, with the GOT reached in each of its ways.
shared_library library.c <<<'int imported = 30;'
cat >main.c <<'END'
#include <stdio.h>
extern int imported;
int own = 12;
int main(void) { printf("%d\n", imported + own); }
END
for flags in '-mcmodel=tiny -fPIC' '-mcmodel=tiny -fno-pic' -fpic -fPIC '-mcmodel=large -fno-pic'; do
  read -ra words <<<"$flags"
  recompile main.c "${words[@]}"
  link main -no-pie main.o library.so
  expect_output 42 ./main
done
