#include "base/farewell.h"

#include <assert.h>
#include <signal.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/bits.h"

// A signal handler can reach nothing but a global.
static void (*duties[4])(void);

static void do_duties(void) {
  for (size_t i = 0; i < COUNT_OF(duties) && relaxed_load(&duties[i]); i++)
    relaxed_load (&duties[i])();
}

static void end_by_signal(int signal_number) {
  do_duties();
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

// One that is ignored, or has a handler of its own, does not end the process here.
static void catch_ending_signals(void) {
  static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                SIGXCPU, SIGXFSZ, SIGABRT, SIGSEGV};
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    struct sigaction action;
    if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      signal(signals[i], end_by_signal);
  }
}

void farewell_add(void (*duty)(void)) {
  size_t free_index = 0;
  while (duties[free_index] && duties[free_index] != duty)
    free_index++;
  assert(free_index + 1 < COUNT_OF(duties));
  relaxed_store(&duties[free_index], duty);
  catch_ending_signals();
}

void farewell_exit(int status) {
  do_duties();
  _exit(status);
}
