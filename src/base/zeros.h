// Runs of zero bytes. As gaps in an output, they should take neither disk blocks nor memory.
#pragma once

#include "base/str.h"

// Shorter runs of zeros are not worth leaving out.
enum { ZEROS_BLOCK_SIZE = 64 << 10 };

static inline bool zeros_fill(const void *data, size_t size) {
  const uint8_t *bytes = data;
  return !size || (!*bytes && !memcmp(bytes, bytes + 1, size - 1));
}

// Whether the block of `bytes` that begins at `offset` holds only zeros. The last may be short.
static inline bool zeros_fill_block(struct str bytes, size_t offset) {
  return zeros_fill(bytes.data + offset, min_u64(bytes.size - offset, ZEROS_BLOCK_SIZE));
}

// Copies into zeroed memory, and leaves alone the pages that would stay zero.
static inline void zeros_copy_around(uint8_t *to, struct str from) {
  for (size_t offset = 0; offset < from.size; offset += ZEROS_BLOCK_SIZE)
    if (!zeros_fill_block(from, offset))
      memcpy(to + offset, from.data + offset, min_u64(from.size - offset, ZEROS_BLOCK_SIZE));
}
