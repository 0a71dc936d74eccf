#include "base/shuffle.h"

#include "base/memory.h"

size_t *shuffle_indices(uint64_t *seed, size_t count) {
  size_t *order = memory_alloc_zeroed(count, sizeof *order);
  for (size_t i = 0; i < count; i++) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    size_t other = (*seed >> 24) % (i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}
