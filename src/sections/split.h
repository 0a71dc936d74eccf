// Cuts a mergeable section into pieces: terminated strings, or constants of one size.
#pragma once

#include "target/offset_map.h"

static inline size_t split_block_count(uint32_t size) {
  return ((size_t)size + OFFSET_BLOCK_SIZE - 1) / OFFSET_BLOCK_SIZE;
}

// Fills the zeroed `blocks` and returns the number of pieces. `size` is a multiple of `entry_size`
// and not zero. A last string without a terminator is a piece too.
uint32_t split_pieces(const uint8_t *bytes, uint32_t size, uint32_t entry_size, bool are_strings,
                      struct offset_block *blocks);

// Finishes blocks whose `starts` have been set, and returns the number of pieces.
uint32_t split_count_pieces(struct offset_block *blocks, uint32_t size);

// Lists where the pieces start, and then `size`.
void split_list_starts(const struct offset_block *blocks, uint32_t size, uint32_t *starts);
