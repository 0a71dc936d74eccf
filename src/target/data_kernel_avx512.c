// The staged kernel in eight lanes.
#include "target/data_kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANE_COUNT 8
#define LANES_TARGET __attribute__((target("avx512f,avx512dq,bmi,bmi2,popcnt")))
#include "target/data_lanes.h"

LANES_FUNCTION struct reloc_lanes load_relocs(const struct elf_reloc *relocs) {
  lanes words[3];
  for (size_t i = 0; i < 3; i++)
    words[i] = (lanes)_mm512_loadu_si512((const char *)relocs + i * sizeof(lanes));
  lanes offset = __builtin_shufflevector(words[0], words[1], 0, 3, 6, 9, 12, 15, -1, -1);
  lanes info = __builtin_shufflevector(words[0], words[1], 1, 4, 7, 10, 13, -1, -1, -1);
  lanes addend = __builtin_shufflevector(words[0], words[1], 2, 5, 8, 11, 14, -1, -1, -1);
  return (struct reloc_lanes){__builtin_shufflevector(offset, words[2], 0, 1, 2, 3, 4, 5, 10, 13),
                              __builtin_shufflevector(info, words[2], 0, 1, 2, 3, 4, 8, 11, 14),
                              __builtin_shufflevector(addend, words[2], 0, 1, 2, 3, 4, 9, 12, 15)};
}

LANES_FUNCTION uint64_t lane_bits(lanes mask) {
  return _mm512_movepi64_mask((__m512i)mask);
}

LANES_TARGET size_t data_kernel_avx512(const struct apply_job *job, const struct data_rows *rows,
                                       size_t first) {
  return apply_in_batches(job, rows, first);
}
#endif
