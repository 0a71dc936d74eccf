// What the output says of the processors that can run it: the ELF header's flags, the GNU property
// note and the build attributes, each merged from the objects'.
#pragma once

#include "synth/image.h"

struct identity {
  struct output_identity merged;
  VEC(struct property) properties; // By ascending type.
};

struct identity identity_merge(const struct env *env, const struct image *image);
void identity_write(const struct env *env, const struct image *image,
                    const struct identity *identity, uint8_t *file);
