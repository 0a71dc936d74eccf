# Of two links to one output, the same one gets to name both the program and the map.
cat >slow.c <<'EOF'
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
int renameat2(int from_directory, const char *from, int to_directory, const char *to, unsigned flags) {
  if (strcmp(to, "program") == 0) {
    fclose(fopen("between", "w"));
    usleep(300000);
  }
  return syscall(SYS_renameat2, from_directory, from, to_directory, to, flags);
}
EOF
cc -shared -fPIC slow.c -o slow.so
for name in first second; do compile $name.s <<<".globl $name; $name: .byte 0"; done
touch program
mkfifo between
ASAN_OPTIONS+=:verify_asan_link_order=0
LD_PRELOAD=./slow.so "$LINKER" first.o -e first -o program -Map=map &
cat between
link_raw program second.o -e second -Map=map
wait $!
expect "$(nm program | grep -oE 'first|second')\\.o" cat map

# A build's own lock on the directory is not waited for.
flock . timeout 1.5 "$LINKER" first.o -e first -o program -Map=map
