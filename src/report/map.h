// -Map, -M and --cref, in GNU ld's form, which size tools and some builds parse.
#pragma once

#include "layout/layout.h"
#include "synth/image.h"

// Writes those that the options ask for. `image` and `layout` must have addresses, though not
// valid ones: the map is how one finds what overfilled a region.
void map_write(const struct env *env, const struct image *image, const struct plan *plan,
               const struct layout *layout, const char *output_path);
