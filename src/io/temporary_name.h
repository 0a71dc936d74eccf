// Names beside an output that must not outlive the process, however that ends short of SIGKILL.
// Only the main thread may make these calls.
#pragma once

#include "base/arena.h"

// Gives a file the name `path` unless that is taken. Returns 0 or an errno value.
typedef int temporary_name_giver(void *context, const char *path);

// Calls `give` with names in `directory`, which ends in a slash, until one is free. Returns 0 and
// sets `*path`, or returns an errno value.
int temporary_name_make(struct arena *arena, const char *directory, temporary_name_giver *give,
                        void *context, char **path);

// Removes whatever has the name, if anything still does. `path` is from the call above, or NULL.
void temporary_name_remove(char *path);
