// --print-gc-sections and --why-live: what garbage collection decided.
#pragma once

#include "synth/image.h"

// Prints those that the options ask for. `image` must be as the scan left it, undefined symbols or
// not: these reports are how one finds what drags such a reference in.
void liveness_report(const struct env *env, const struct image *image,
                     const struct matches *matches);
