// The hash function of .gnu.hash.
#pragma once

#include "base/str.h"

// h = 33 h + c, four characters a step so that the multiplications do not wait for each other.
static inline uint32_t elf_gnu_hash(struct str name) {
  const uint8_t *at = (const uint8_t *)name.data, *end = at + name.size;
  uint32_t hash = 5381;
  for (; end - at >= 4; at += 4)
    hash = hash * (33 * 33 * 33 * 33) + at[0] * (33U * 33 * 33) + at[1] * (33U * 33) + at[2] * 33U +
           at[3];
  for (; at < end; at++)
    hash = hash * 33 + *at;
  return hash;
}
