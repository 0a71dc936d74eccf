// What fills the space between two addresses, for a relocation that cannot span it.
#pragma once

#include "synth/image.h"

// For a diag_elaborator: further lines that name the largest parts, or "". It reads every member
// of a few output sections.
const char *distance_explain(const struct env *env, const struct image *image, uint64_t from,
                             uint64_t to);
