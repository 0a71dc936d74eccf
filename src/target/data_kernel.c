// The staged kernel in one lane, for any processor, and the choice among the variants.
#include "target/data_kernel.h"

#define LANE_COUNT 1
#define LANES_TARGET
#include "target/data_lanes.h"

LANES_FUNCTION struct reloc_lanes load_relocs(const struct elf_reloc *relocs) {
  uint64_t info = (uint64_t)relocs->symbol_index << 32 | relocs->type;
  return (struct reloc_lanes){{relocs->offset}, {info}, {(uint64_t)relocs->addend}};
}

LANES_FUNCTION uint64_t lane_bits(lanes mask) {
  return mask[0] >> 63;
}

static size_t data_kernel_portable(const struct apply_job *job, const struct data_rows *rows,
                                   size_t first) {
  return apply_in_batches(job, rows, first);
}

size_t data_kernel_variants(struct data_kernel_variant *variants) {
  size_t count = 0;
  variants[count++] = (struct data_kernel_variant){"portable", data_kernel_portable};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
    return count;
  variants[count++] = (struct data_kernel_variant){"AVX2", data_kernel_avx2};
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
    variants[count++] = (struct data_kernel_variant){"AVX-512", data_kernel_avx512};
#endif
  return count;
}

size_t data_kernel_apply(const struct apply_job *job, const struct data_rows *rows, size_t first) {
  struct data_kernel_variant variants[DATA_KERNEL_MAX_VARIANTS];
  return variants[data_kernel_variants(variants) - 1].apply(job, rows, first);
}
