// Makes GNU ld's choice of short forms, for `policy.makes_gnu_image`: see target/sweep.h. Sweeps
// repeat until one shortens nothing. Then padding is trimmed, and they usually start again.
#pragma once

#include "layout/layout.h"
#include "synth/image.h"

// Takes a layout that has settled with all sites and padding as the assembler wrote them, and
// leaves it settled. Some of the forms that it chooses may not reach in the end.
void sweeps_run(const struct env *env, const struct image *image, struct layout *layout,
                struct chunks *chunks);
