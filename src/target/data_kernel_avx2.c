// The staged kernel in four lanes.
#include "target/data_kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANE_COUNT 4
#define LANES_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#include "target/data_lanes.h"

LANES_FUNCTION struct reloc_lanes load_relocs(const struct elf_reloc *relocs) {
  lanes words[3];
  for (size_t i = 0; i < 3; i++)
    words[i] = (lanes)_mm256_loadu_si256((const void *)((const char *)relocs + i * sizeof(lanes)));
  lanes a = __builtin_shufflevector(words[0], words[1], 0, 1, 6, 7);
  lanes b = __builtin_shufflevector(words[0], words[2], 2, 3, 4, 5);
  lanes c = __builtin_shufflevector(words[1], words[2], 0, 1, 6, 7);
  return (struct reloc_lanes){__builtin_shufflevector(a, b, 0, 5, 2, 7),
                              __builtin_shufflevector(a, c, 1, 4, 3, 6),
                              __builtin_shufflevector(b, c, 0, 5, 2, 7)};
}

LANES_FUNCTION uint64_t lane_bits(lanes mask) {
  return (uint64_t)_mm256_movemask_pd((__m256d)mask);
}

LANES_TARGET size_t data_kernel_avx2(const struct apply_job *job, const struct data_rows *rows,
                                     size_t first) {
  return apply_in_batches(job, rows, first);
}
#endif
