# Calls between sections that lie far apart go through thunks: to functions, to the PLT, from .init,
# and beyond the 4 GiB of ADRP.
compile main.c -O2 <<'END'
#include <stdio.h>
#define IN(name) __attribute__((section(name), noipa))
IN(".text") static int back(int n) { return n + 1; }
IN(".far") static void tail(int n) { printf("%d\n", back(n)); }
IN(".far") void far(int n) { tail(back(n)); }
IN(".far") void early(void) { puts("early"); }
asm(".pushsection .init; bl early; .popsection");
int main(void) { far(1), far(40); }
END
for kind in -no-pie -pie; do
  link main "$kind" main.o -Wl,--section-start=.far=0x20000000
  expect_output $'early\n3\n42' ./main
  expect_count 1 ' far\.thunk$' nm main
done
link again -pie main.o -Wl,--section-start=.far=0x20000000,--threads=3
cmp main again

link near main.o
expect_no thunk nm near

compile remote.s <<'END'
  .globl _start
_start: bl remote + 4; b finish
  .section .remote, "ax"
remote: udf 0; mov x0, 0; ret
  .globl leave
leave: mov x8, 93; svc 0
END
link_raw remote remote.o --section-start=.remote=0x1234560000 --defsym finish=0x123456000c --pic-veneer
run ./remote
