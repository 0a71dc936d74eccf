// --reproduce: an archive of all that a link read, from which another machine can repeat it.
#pragma once

#include "io/input_log.h"

// What `env->log` must be before any input is opened. NULL if the options need none.
struct input_log *reproduce_create_log(const struct env *env);

// After the link, whether or not it succeeded.
void reproduce_write(const struct env *env);
