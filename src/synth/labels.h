// The short sections that label the output: its interpreter, its maker, its package and build ID.
#pragma once

#include "synth/image.h"

void labels_plan(const struct env *env, const struct image *image);

// Leaves the build ID itself zero.
void labels_write(const struct env *env, const struct image *image, uint8_t *file);

// Where the build ID goes, or NULL.
uint8_t *labels_build_id(const struct image *image, uint8_t *file);
