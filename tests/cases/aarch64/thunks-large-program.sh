# A program with 280 MiB of code, whose every part calls its first and its last function.
"${CC[@]}" -c -x assembler -Wa,--noexecstack -o part.o - <<'END'
part:
  stp x29, x30, [sp, -16]!
  bl first
  bl getpid
  ldp x29, x30, [sp], 16
  b last
  .skip 20 << 20
  .section .init_array, "aw"
  .balign 8
  .quad part
END
compile first.c <<'END'
#include <stdio.h>
int count;
void first(void) { count += 1; }
void last(void);
int main(void) { last(), printf("%d\n", count); }
END
compile last.c <<<'extern int count; void last(void) { count += 100; }'
parts=()
for _ in {1..14}; do parts+=(part.o); done
link main first.o "${parts[@]}" last.o -Wl,--build-id=none
expect_true "$(section_size main .text) > 256 << 20"
expect_output 1514 ./main
