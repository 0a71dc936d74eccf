// --compress-debug-sections. A section is cut into shards that are compressed apart, and together
// make one valid stream.
#pragma once

#include "output/repack.h"

// Replaces each debug section that gets smaller.
void compress_debug_sections(const struct env *env, struct draft *draft);
