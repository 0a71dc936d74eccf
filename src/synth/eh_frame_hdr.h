// .eh_frame_hdr: the FDEs sorted by their functions' addresses, for the unwinder to search.
#pragma once

#include "synth/image.h"

void eh_frame_hdr_plan(const struct env *env, const struct image *image);

// Widens the entries to 64 bits once an address is out of reach. Returns whether it did.
bool eh_frame_hdr_refit(const struct env *env, const struct image *image);

void eh_frame_hdr_write(const struct env *env, const struct image *image, uint8_t *file);
