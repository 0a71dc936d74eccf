// Shrinks .eh_frame to the FDEs of live functions, one copy of each CIE that they use, and one
// terminator.
#pragma once

#include "sections/eh_frame.h"
#include "sections/scan.h"

void eh_frames_trim(const struct env *env, const struct symbol_table *symbols,
                    const struct matches *matches, const struct scan *scan,
                    struct extents *extents);
