// The GOT of a static program as GNU ld 2.40 makes it, for `policy.makes_gnu_image`. Local symbols'
// slots come first, and then the others in the order of its hash table. The GOT brings the reserved
// slots of .got.plt with it. On some targets its thread-local slots get room for relocations, which
// stays empty.
#pragma once

#include "options/options.h"
#include "synth/image.h"

static inline bool gnu_got_applies(const struct env *env, const struct image *image) {
  return env->options->policy.makes_gnu_image && env->target->got.has_gnu_image &&
         !image->exports->is_dynamic;
}

static inline bool gnu_got_counts_from_output(const struct env *env, const struct image *image) {
  return env->target->got.gnu_counts_from_output && gnu_got_applies(env, image);
}

// Reorders the symbols that have needs.
void gnu_got_sort(const struct image *image, id_vec *needy);

// If code counts from the output section: moves _GLOBAL_OFFSET_TABLE_ to .got.plt, if that is where
// the output section starts.
void gnu_got_move_symbol(const struct image *image, size_t word_count, struct symbol *symbol);

// The slots for local-dynamic TLS come after so many of the sorted symbols.
size_t gnu_got_count_locals(const struct image *image, const id_vec *needy);

size_t gnu_got_count_null_relocs(const struct image *image, const id_vec *needy);
