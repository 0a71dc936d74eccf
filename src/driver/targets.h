// The targets of this build.
#pragma once

#include "target/target.h"

// The first is the one for a link that names none.
extern const struct target *const all_targets[];
