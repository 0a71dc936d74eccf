// A library to preload into a link, which strikes just as the output file has been made.
// MISHAP_SIGNAL is the number of a signal to raise, and MISHAP_TRUNCATE a file to cut short.
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fallocate64(int descriptor, int mode, off_t offset, off_t size) {
  const char *number = getenv("MISHAP_SIGNAL"), *path = getenv("MISHAP_TRUNCATE");
  if (number)
    raise((int)strtol(number, NULL, 10));
  if (path && truncate(path, 4096) != 0)
    abort();
  return (int)syscall(SYS_fallocate, descriptor, mode, offset, size);
}
