// The GOT of a static program as GNU ld 2.40 makes it, for `policy.makes_gnu_image`. Local symbols'
// slots come first, and then the others in the order of its hash table. The GOT brings the reserved
// slots of .got.plt with it. Its thread-local slots get room for relocations, which stays empty.
#pragma once

#include "options/options.h"
#include "synth/image.h"

static inline bool gnu_got_applies(const struct env *env, const struct image *image) {
  return env->options->policy.makes_gnu_image && env->target->got.has_gnu_image &&
         !image->exports->is_dynamic;
}

// Reorders the symbols that have needs.
void gnu_got_sort(const struct image *image, id_vec *needy);

size_t gnu_got_count_null_relocs(const struct image *image, const id_vec *needy);
