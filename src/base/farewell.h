// What must be done however the process ends, short of SIGKILL.
#pragma once

#include <signal.h>

// `duty` must be safe in a signal handler, and to run twice. Call this from the main thread.
void farewell_add(void (*duty)(void));

// Each does the duties and ends the process, the second as that signal would have. Both are safe
// in a signal handler.
_Noreturn void farewell_exit(int status);
void farewell_by_signal(int signal_number);

// Between these calls, no signal from outside but SIGKILL ends the process. That holds on the main
// thread, since the pool's threads take no such signals.
sigset_t farewell_hold_signals(void);
void farewell_release_signals(sigset_t before);
