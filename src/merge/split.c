#include "merge/split.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/zeros.h"

static uint32_t find_zeros(const uint8_t *bytes, unsigned count) {
  uint32_t zeros = 0;
#ifdef __SSE2__
  if (count == OFFSET_BLOCK_SIZE) {
    for (unsigned at = 0; at < OFFSET_BLOCK_SIZE; at += sizeof(__m128i)) {
      __m128i vector = _mm_loadu_si128((const __m128i *)(bytes + at));
      zeros |= (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(vector, _mm_setzero_si128())) << at;
    }
    return zeros;
  }
#endif
  for (unsigned at = 0; at < count; at++)
    zeros |= (uint32_t)(bytes[at] == 0) << at;
  return zeros;
}

// A string starts after each zero byte but the last.
static void mark_narrow_strings(const struct split *split, uint32_t begin, uint32_t end) {
  uint32_t carry = begin == 0 || split->bytes[begin - 1] == 0;
  for (uint32_t offset = begin; offset < end; offset += OFFSET_BLOCK_SIZE) {
    uint32_t zeros = find_zeros(split->bytes + offset,
                                (unsigned)min_u64(split->size - 1 - offset, OFFSET_BLOCK_SIZE));
    split->blocks[offset / OFFSET_BLOCK_SIZE].starts = zeros << 1 | carry;
    carry = zeros >> (OFFSET_BLOCK_SIZE - 1);
  }
}

static void mark_entries(const struct split *split, uint32_t begin, uint32_t end) {
  uint64_t step = split->entry_size;
  for (uint64_t offset = (begin + step - 1) / step * step; offset < end; offset += step)
    if (!split->are_strings || offset == 0 || zeros_fill(split->bytes + offset - step, step))
      split->blocks[offset / OFFSET_BLOCK_SIZE].starts |= 1U << offset % OFFSET_BLOCK_SIZE;
}

uint32_t split_pieces(const struct split *split, uint32_t begin, uint32_t end) {
  if (split->are_strings && split->entry_size == 1)
    mark_narrow_strings(split, begin, end);
  else
    mark_entries(split, begin, end);
  return split_count_pieces(split->blocks + begin / OFFSET_BLOCK_SIZE, end - begin);
}

uint32_t split_count_pieces(struct offset_block *blocks, uint32_t size) {
  uint32_t count = 0;
  for (size_t i = 0; i < split_block_count(size); i++) {
    blocks[i].pieces_before = count;
    count += count_ones(blocks[i].starts);
  }
  return count;
}

void split_number_pieces(struct offset_block *blocks, uint32_t begin, uint32_t end,
                         uint32_t pieces_before) {
  for (size_t i = begin / OFFSET_BLOCK_SIZE; pieces_before && i < split_block_count(end); i++)
    blocks[i].pieces_before += pieces_before;
}

void split_list_starts(const struct offset_block *blocks, uint32_t size, uint32_t begin,
                       uint32_t piece_count, uint32_t *starts) {
  const uint32_t *limit = starts + piece_count + 1;
  for (uint32_t i = begin / OFFSET_BLOCK_SIZE; starts < limit && i < split_block_count(size); i++) {
    uint32_t bits = blocks[i].starts;
    // Few blocks have more than two starts, so the first two are listed without a branch on `bits`.
    for (unsigned n = 0; n < 2 && starts < limit; n++, bits &= bits - 1) {
      *starts = i * OFFSET_BLOCK_SIZE + (uint32_t)__builtin_ctz(bits | 1U << 31);
      starts += bits != 0;
    }
    for (; bits && starts < limit; bits &= bits - 1)
      *starts++ = i * OFFSET_BLOCK_SIZE + (uint32_t)__builtin_ctz(bits);
  }
  if (starts < limit)
    *starts = size;
}
