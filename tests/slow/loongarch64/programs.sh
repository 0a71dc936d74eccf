# A program and its library share functions, data and thread-local variables, in each code model,
# with each kind of TLS, and with or without relaxation.
cat >library.c <<'EOF'
__thread int shared = 10;
static __thread char own[5000] = {[4999] = 20};
int data = 3;
int bump(void) { return ++shared + ++own[4999] + data; }
EOF
cat >main.c <<'EOF'
#include <pthread.h>
#include <stdio.h>
extern __thread int shared;
extern int data, bump(void), missing(void) __attribute__((weak));
__thread int counter = 40;
static void *work(void *step) { return (void *)(long)(bump() + (counter += (long)step) + shared); }
int main(void) {
  pthread_t thread;
  void *result;
  data++;
  pthread_create(&thread, 0, work, (void *)2);
  pthread_join(thread, &result);
  printf("%ld %d %d %d\n", (long)result, counter, shared, missing ? missing() : 0);
}
EOF
for flags in -mcmodel={normal,medium,extreme}\ -mtls-dialect={trad,desc} -mno-relax -flto; do
  read -ra flags <<<"-O2 -g $flags"
  recompile library.c "${flags[@]}" -fPIC
  link library.so -shared library.o "${flags[@]}"
  for code in -fPIC/{-pie,-no-pie,-static,-static-pie} -fPIE/-pie -fno-pic/{-no-pie,-static}; do
    recompile main.c "${flags[@]}" "${code%/*}"
    library=library.so
    [[ $code != *static* ]] || library=library.o
    link main main.o $library "${code#*/}" "${flags[@]}"
    expect_output '89 40 10 0' ./main
  done
done

# glibc must not find the program's own import of the variable.
recompile main.c -fPIC
link main main.o library.so -Wl,--hash-style=sysv
expect_output '89 40 10 0' ./main

# A variable has one address, though one library reaches it in both dialects.
for dialect in trad desc; do
  compile $dialect.c -fPIC -mtls-dialect=$dialect <<EOF
__attribute__((weak, visibility("protected"))) __thread int before = 1, both = 2;
int *by_$dialect(void) { return &both; }
EOF
done
link mixed.so -shared trad.o desc.o
compile user.c <<<'int *by_trad(void), *by_desc(void);
int main(void) { return by_trad() != by_desc() || *by_desc() != 2; }'
link user user.o mixed.so
run ./user
