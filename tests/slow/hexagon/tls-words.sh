# musl fills the words of data through which a library finds its thread-local variables.
cc -c "$TOP/tests/support/hexagon-tls-words.s" -o words.o
link words.so -shared words.o
compile main.c <<'EOF'
#include <stdio.h>
__thread int program_has_some_too = 1;
int *shared_by_slot(void), *shared_by_offset(void), *own_by_slot(void), *own_by_offset(void);
int main(void) {
  printf("%d %d %d %d", *shared_by_slot(), *shared_by_offset(), *own_by_slot(), *own_by_offset());
  return !program_has_some_too;
}
EOF
link main -pie main.o words.so
expect_output '11 11 22 22' ./main
