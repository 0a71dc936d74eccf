// ELF's rule for a section that the linker does not understand is to put the inputs one after
// another. That spoils a format with a single header, so it is not done in silence.
#pragma once

#include "synth/image.h"

// Warns once for each output section that joins several such inputs.
void unmerged_report(const struct env *env, const struct image *image, const uint32_t *output_ids,
                     size_t output_count);
