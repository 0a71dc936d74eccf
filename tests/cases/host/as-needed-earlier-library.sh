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
