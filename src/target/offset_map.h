// Where the pieces of an input section went, when they did not stay together: merged strings,
// unwind records, code that shrank.
#pragma once

#include "base/bits.h"

// A piece lives in the output at an offset from the start of some input section, its own or
// the one that holds the copy that was kept.
struct piece_home {
  uint32_t section_id;
  uint32_t offset;
};

// Indexes 32 bytes of input, so that finding a piece is one popcount.
struct offset_block {
  uint32_t starts;        // Bit n: a piece starts at byte n.
  uint32_t pieces_before; // How many start in earlier blocks.
};

enum { OFFSET_BLOCK_SIZE = 32 };

struct offset_map {
  const struct offset_block *blocks; // NULL to search `starts` instead.
  const uint32_t *starts;            // Ascending, from 0.
  const struct piece_home *homes;
  uint32_t piece_count; // At least 1.
  uint32_t input_size;  // At least 1.
};

// The piece that holds `offset`; the last one for an offset past the end.
static inline uint32_t offset_map_piece(const struct offset_map *map, uint64_t offset) {
  if (UNLIKELY(offset >= map->input_size))
    return map->piece_count - 1;
  if (LIKELY(map->blocks)) {
    struct offset_block block = map->blocks[offset / OFFSET_BLOCK_SIZE];
    uint32_t starts_so_far = block.starts << (OFFSET_BLOCK_SIZE - 1 - offset % OFFSET_BLOCK_SIZE);
    return block.pieces_before + count_ones(starts_so_far) - 1;
  }
  uint32_t low = 0;
  for (uint32_t count = map->piece_count; count > 1; count -= count / 2)
    if (map->starts[low + count / 2] <= offset)
      low += count / 2;
  return low;
}

// `section_addrs` is indexed by section id. An offset before the section counts from its first
// piece.
static inline uint64_t offset_map_addr(const struct offset_map *map, const uint64_t *section_addrs,
                                       uint64_t offset) {
  uint32_t piece = (int64_t)offset < 0 ? 0 : offset_map_piece(map, offset);
  struct piece_home home = map->homes[piece];
  return section_addrs[home.section_id] + home.offset + (offset - map->starts[piece]);
}
