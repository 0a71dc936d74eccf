// .eh_frame_hdr: the FDEs sorted by their functions' addresses, for the unwinder to search.
#pragma once

#include "synth/image.h"

void eh_frame_hdr_plan(const struct env *env, const struct image *image);
void eh_frame_hdr_write(const struct env *env, const struct image *image, uint8_t *file);
