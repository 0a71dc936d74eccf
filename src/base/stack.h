// The parsers and the demangler recurse, to depths that are bounded for a stack of the usual size.
#pragma once

// Calls `task` on such a stack: on a new thread if `ulimit -s` allows the main one less.
void stack_run_with_room(void *(*task)(void *context), void *context);
