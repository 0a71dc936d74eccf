// What must be done however the process ends, short of SIGKILL.
#pragma once

// `duty` must be safe in a signal handler, and to run twice. Call this from the main thread.
void farewell_add(void (*duty)(void));

// Does the duties and ends the process. Safe in a signal handler.
_Noreturn void farewell_exit(int status);
