#include "base/stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

enum { USUAL_STACK_SIZE = 8 << 20 };

static bool run_on_new_thread(void *(*task)(void *context), void *context) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, USUAL_STACK_SIZE);
  bool has_started = pthread_create(&thread, &attributes, task, context) == 0;
  pthread_attr_destroy(&attributes);
  if (!has_started)
    return false;
  // The new thread takes the main one's place, so it must be the one that gets the signals.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_join(thread, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return true;
}

void stack_run_with_room(void *(*task)(void *context), void *context) {
  struct rlimit limit;
  bool is_small = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < USUAL_STACK_SIZE;
  if (!is_small || !run_on_new_thread(task, context))
    task(context);
}
