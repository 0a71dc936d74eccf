# The output does not depend on the number of threads.
compile main.c -g -O2 -ffunction-sections <<'EOF'
#include <stdio.h>
#include <stdlib.h>
__thread int calls;
int main(int argc, char **argv) { printf("%g %d\n", strtod("1.5", 0), ++calls); }
EOF
for flags in -static '-static -Wl,--gc-sections' '-pie -rdynamic'; do
  read -ra words <<<"$flags"
  for threads in 1 2 7; do
    link main$threads "${words[@]}" main.o -Wl,--build-id,--threads=$threads
    cmp main1 main$threads
  done
  expect_output '1.5 1' ./main7
done
