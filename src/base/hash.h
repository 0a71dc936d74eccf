// XXH3, inlined: most keys are short, and a call would cost as much as the hash.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/str.h"

static inline uint64_t hash_str(struct str string) {
  return XXH3_64bits(string.data, string.size);
}
