# Strings merge across inputs when there are so many that the table grows on the way. Each input
# repeats some strings of the last, and some of the first.
for part in 0 1 2 3 4 5; do
  awk -v part=$part 'BEGIN {
    print ".section .rodata.str1.1, \"aMS\", @progbits, 1"
    for (i = 0; i < 140000; i++) {
      if (i % 1000 == 0) printf ".L%d: ", i
      printf ".asciz \"%d\"\n", i < 10000 ? i : part * 120000 + i
    }
    print ".section samples, \"aw\"\n.balign 8"
    for (i = 0; i < 140000; i += 1000) printf ".quad .L%d\n", i
  }' | compile part$part.s
done
compile main.c <<'EOF'
#include <stdlib.h>
extern char *__start_samples[6][140];
int main(void) {
  for (int part = 0; part < 6; part++)
    for (int i = 0; i < 140; i++) {
      char *text = __start_samples[part][i];
      if (atoi(text) != (i < 10 ? i : part * 120 + i) * 1000)
        return 1;
      if (i < 10 ? text != __start_samples[0][i]
                 : part && i < 20 && text != __start_samples[part - 1][i + 120])
        return 2;
    }
}
EOF
for threads in 1 4 32; do
  link main$threads main.o part?.o -Wl,--threads=$threads
done
cmp main1 main4
cmp main1 main32
run ./main4
