# Every access model reaches the same per-thread storage, in every kind of output.
compile variables.c -fPIC <<<'__thread int initialised = 5; __thread long long zeroed[3];'
cat >access.c <<'EOF'
extern __thread int initialised;
extern __thread long long zeroed[3];
static __thread int first = 10, second;
int step(void) { return ++initialised + ++zeroed[2] + ++first + ++second; }
EOF
compile main.c <<'EOF'
#include <assert.h>
#include <pthread.h>
extern __thread int initialised;
int step(void);
static void *check(void *unused) {
  assert(step() == 19 && step() == 23 && initialised == 7);
  return unused;
}
int main(void) {
  pthread_t thread;
  check(0);
  assert(!pthread_create(&thread, 0, check, 0) && !pthread_join(thread, 0));
}
EOF
check_executables() {
  for kind in -pie -static; do
    link main "$kind" -pthread main.o access.o variables.o
    run ./main
  done
}
check_everywhere() {
  recompile access.c -O2 -fPIC "$@"
  check_executables
  link lib.so -shared access.o variables.o
  link main -no-pie -pthread main.o lib.so
  run ./main
}

check_everywhere
check_everywhere -fno-plt
check_everywhere -ftls-model=initial-exec
if has tlsdesc; then check_everywhere "$TLSDESC_FLAG"; fi
recompile access.c -O2 -ftls-model=local-exec
check_executables
