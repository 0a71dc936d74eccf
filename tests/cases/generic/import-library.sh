# --out-implib writes an object through which a second image reaches the first one's symbols.
# needs: libc
compile rom.c -fno-pie <<'EOF'
int table[3] = {1};
static int own __attribute__((used));
__attribute__((visibility("hidden"))) int secret;
__thread int per_thread;
int service(void) { return 7; }
EOF
link_raw rom rom.o -e service --defsym=assigned=1 -s --out-implib=rom.lib
expect_equal "$(nm rom.lib | cut -d ' ' -f 2- | paste -sd ' ')" 'A service A table'
expect_equal "$(symbol_size rom.lib table)" 12

link_raw rom rom.o -e service --defsym=assigned=1
compile user.c -fno-pie <<'EOF'
#include <stdio.h>
extern char service[], table[];
static void *volatile both[] = {service, table};
int main(void) { printf("%lu %lu\n", (unsigned long)both[0], (unsigned long)both[1]); }
EOF
link user -no-pie user.o rom.lib
expect_output "$(symbol_address rom service) $(symbol_address rom table)" ./user

compile empty.c <<<'static int own __attribute__((used));'
refused link_raw empty empty.o -e 0 --out-implib=empty.lib
expect_message 'no object defines a global symbol'
expect_no 'empty\.lib' ls
refused link_raw partial.o -r rom.o --out-implib=partial.lib
expect_message 'cannot be used with --out-implib'
