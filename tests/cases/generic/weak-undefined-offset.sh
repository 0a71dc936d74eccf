# At a fixed address, a pointer past a missing weak symbol is just its offset.
# needs: libc
compile main.c -fPIC <<'EOF'
#include <stdint.h>
extern char missing[] __attribute__((weak));
char *volatile past = missing + 4;
int main(void) { return (uintptr_t)past != 4; }
EOF
link main main.o -no-pie
run ./main
