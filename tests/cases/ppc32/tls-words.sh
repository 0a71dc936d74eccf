# Words of data may hold a thread-local variable's module and offsets, as GOT slots do.
cat >words.h <<'EOF'
void *__tls_get_addr(const long *pair);
#define WORDS(table, variable)                                                                     \
  extern const long table[3] __attribute__((visibility("hidden")));                                \
  __asm__(".pushsection .data; .balign 4; " #table ": .long " #variable "@dtpmod, " #variable      \
          "@dtprel, " #variable "@tprel; .popsection")
#define FINDS(table, variable)                                                                     \
  (__tls_get_addr(table) == &variable && thread_pointer + table[2] == (char *)&variable)
register char *thread_pointer __asm__("r2");
EOF
shared_library library.c <<'EOF'
#include "words.h"
__thread int exported = 1, interposed = 2;
static __thread int own = 3;
WORDS(first, interposed);
WORDS(second, own);
int library_agrees(void) { return FINDS(first, interposed) && FINDS(second, own); }
EOF
compile main.c -fPIE <<'EOF'
#include <stdio.h>
#include "words.h"
extern __thread int exported;
__thread int padding[5] = {1}, interposed = 4;
WORDS(first, exported);
WORDS(second, interposed);
int library_agrees(void);
int main(void) {
  printf("%d %d %d", FINDS(first, exported), FINDS(second, interposed), library_agrees());
}
EOF
expect_count 2 R_PPC_DTPMOD32 readelf -r main.o
for kind in -no-pie -pie; do
  link main $kind main.o library.so
  expect_output '1 1 1' ./main
done
