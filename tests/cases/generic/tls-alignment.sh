# The TLS block is aligned for its strictest member, with or without initialised data.
compile zeroed.c <<<'__thread char strict[5] __attribute__((aligned(256))); __thread char tail;'
compile data.c <<<'__thread char small[3] = {1, 2, 3}; int sum(void) { return small[0] + small[2]; }'
compile none.c <<<'int sum(void) { return 4; }'
compile main.c <<'EOF'
#include <assert.h>
extern __thread char strict[], tail;
int sum(void);
int main(void) {
  char *volatile pointer = strict;
  assert((unsigned long)pointer % 256 == 0 && !strict[0] && !strict[4] && !tail);
  strict[0] = strict[4] = tail = -1;
  assert(sum() == 4);
}
EOF
for other in data.o none.o; do
  for kind in -pie -static; do
    link main "$kind" main.o "$other" zeroed.o
    run ./main
    read -r _ address _ _ alignment < <(segments main TLS)
    expect_true "$alignment == 256 && $address % 256 == 0"
  done
done
