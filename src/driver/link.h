// One link, from parsed options to a published output.
#pragma once

#include "base/env.h"

// Sets `env->target`. Returns false after an error, which may not have been printed yet.
bool link_run(struct env *env);
