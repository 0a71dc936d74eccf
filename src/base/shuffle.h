// Random orders that a seed repeats, on any host.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The numbers below `count`, in memory that the caller frees. Advances the seed.
size_t *shuffle_indices(uint64_t *seed, size_t count);
