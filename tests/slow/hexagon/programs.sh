# A program with libm, signals and threads with TLS runs as every kind of executable.
cat >main.c <<'EOF'
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
__thread int counter = 40;
static volatile sig_atomic_t caught;
static void catch(int number) { caught = number; }
static void *work(void *step) { return (void *)(long)(counter += (long)step); }
int main(int argc, char **argv) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, work, (void *)2);
  pthread_join(thread, &result);
  signal(SIGUSR1, catch);
  raise(SIGUSR1);
  printf("%ld %d %d %.3f\n", (long)result, counter, caught == SIGUSR1, sqrt(argc + 1));
}
EOF
expected='42 40 1 1.414'
for code in -fPIC -fPIE -fno-pic; do
  recompile main.c -O2 $code
  for kind in $(output_kinds); do
    [[ $code$kind != -fno-pic-pie ]] || continue
    link main main.o "$kind"
    expect_output "$expected" ./main
  done
done

# clang's driver does not know static PIE for this target.
libraries=$HEXAGON_SYSROOT/usr/lib
recompile main.c -O2 -fPIC
link_raw static-pie -static -pie --no-dynamic-linker "$libraries"/{rcrt1.o,crti.o} main.o \
  -L"$libraries" -lc -lclang_rt.builtins-hexagon "$libraries/crtn.o"
expect_output "$expected" ./static-pie

# The C library is a program too, which loads the one that it is given.
link dynamic -pie main.o
expect_output "$expected" "$libraries/libc.so" ./dynamic
