#include "io/temporary_name.h"

#include <signal.h>
#include <unistd.h>

#include "base/bits.h"

// A signal handler has no other way to learn it. Release and acquire publish the text.
static const char *watched_path;

void temporary_name_remove(void) {
  const char *path = __atomic_load_n(&watched_path, __ATOMIC_ACQUIRE);
  if (path)
    unlink(path);
}

static void remove_and_end(int signal_number) {
  temporary_name_remove();
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

void temporary_name_watch(const char *path) {
  static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT};
  __atomic_store_n(&watched_path, path, __ATOMIC_RELEASE);
  for (size_t i = 0; path && i < COUNT_OF(ending_signals); i++) {
    struct sigaction action;
    if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      signal(ending_signals[i], remove_and_end);
  }
}
