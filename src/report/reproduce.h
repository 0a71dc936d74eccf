// --reproduce: an archive of all that a link read, from which another machine can repeat it.
#pragma once

#include "base/env.h"

// After the link, whether or not it succeeded.
void reproduce_write(const struct env *env);
