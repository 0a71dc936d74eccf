// A huge section, as LTO or a partial link makes, would hold up one worker while the rest wait. Its
// relocations are applied in parts, if those can be shown to touch different bytes.
#pragma once

#include "base/env.h"
#include "target/apply_job.h"

// Has the effect of the target's `apply`.
void reloc_parts_apply(const struct env *env, const struct apply_job *job, bool is_code);
