// A library to preload into a link, which strikes once, just as the output's size is being set.
// MISHAP_SIGNAL is the number of a signal to raise, and MISHAP_COMMAND a shell command to run.
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static void strike(void) {
  static int has_struck;
  const char *number = getenv("MISHAP_SIGNAL"), *command = getenv("MISHAP_COMMAND");
  if (has_struck++)
    return;
  unsetenv("LD_PRELOAD");
  if (number)
    raise((int)strtol(number, NULL, 10));
  if (command && system(command) != 0)
    abort();
}

int fallocate64(int descriptor, int mode, off_t offset, off_t size) {
  strike();
  return (int)syscall(SYS_fallocate, descriptor, mode, offset, size);
}

// An output that is built in memory gets its size this way.
int ftruncate64(int fd, off_t length) {
  strike();
  return (int)syscall(SYS_ftruncate, fd, length);
}
