# Each thread has its own TLS in a library that is opened later, whose calls cross 9 MiB to the PLT.
compile gap.s <<<'.zero 9 << 20'
compile plugin.c -fPIC -O2 <<'EOF'
__thread int exported = 10;
static __thread int closed = 100;
int step(void) { return ++exported + ++closed; }
EOF
link plugin.so -shared gap.o plugin.o
compile main.c -fPIE <<'EOF'
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
static void *work(void *step) { return (void *)(long)((int (*)(void))step)(); }
int main(void) {
  void *step = dlsym(dlopen("./plugin.so", RTLD_NOW), "step"), *result;
  pthread_t thread;
  work(step);
  pthread_create(&thread, 0, work, step);
  pthread_join(thread, &result);
  printf("%ld %ld\n", (long)work(step), (long)result);
}
EOF
link main -pie main.o
expect_output '114 112' ./main
