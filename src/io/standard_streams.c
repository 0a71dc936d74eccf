#include "io/standard_streams.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static void do_nothing(int signal_number) {
  (void)signal_number;
}

void standard_streams_prepare(void) {
  // Where there is no /dev/null, the number goes to a descriptor that refuses every write.
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
      open("/", O_PATH);
  // Unlike SIG_IGN, a handler is not passed on to the compilers that a plugin runs.
  signal(SIGPIPE, do_nothing);
  signal(SIGXFSZ, do_nothing);
}

bool standard_streams_reader_has_left(void) {
  struct pollfd output = {.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) > 0 && (output.revents & POLLERR);
}

void standard_streams_flush(struct diag *diag) {
  // After an earlier flush has failed, errno no longer tells why.
  if (fflush(stdout) != 0)
    diag_error(diag, "cannot write to standard output: %s", strerror(errno));
  else if (ferror(stdout))
    diag_error(diag, "cannot write to standard output; it may be full or have no reader");
  clearerr(stdout);
}
