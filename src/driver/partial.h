// What scripts have to say about the options of a partial link.
#pragma once

#include "script/script.h"

// Returns the options as the scripts amend them, and reports those that -r cannot obey.
const struct options *partial_settle_options(const struct env *env, const struct script *script);
