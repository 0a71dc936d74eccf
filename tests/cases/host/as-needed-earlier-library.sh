# A library that only a later one uses is kept if no needed library could stand in for it.
shared_library libearly.c <<<'int f(void) { return 1; }'
shared_library libuser.c <<<'int f(void); int g(void) { return f(); }'
shared_library liblate.c <<<'int f(void) { return 2; }'
compile main.c <<'EOF'
#include <stdio.h>
int g(void);
int main(void) { printf("%d\n", g()); }
EOF

link alone main.o -Wl,--as-needed libearly.so libuser.so
expect_output 1 ./alone

link served main.o -Wl,--as-needed libearly.so libuser.so -Wl,--no-as-needed liblate.so
expect_output 2 ./served

# So is one that is used by a library that only another loads, or in place of a hidden definition.
shared_library libtop.c libuser.so <<<'int g(void); int top(void) { return g(); }'
compile deep.c <<<'int top(void); int main(void) { return top() != 2; }'
for middle in libuser.so -Wl,-rpath-link,.; do
  link deep deep.o -Wl,--as-needed libtop.so "$middle" liblate.so libearly.so
  run ./deep
  expect '^libtop\.so liblate\.so libc\.so' needed_libraries deep
done
compile hidden.c -fvisibility=hidden <<<'int f(void) { return 3; }'
link hidden main.o hidden.o -Wl,--as-needed libuser.so liblate.so
expect_output 2 ./hidden
