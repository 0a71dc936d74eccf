// Relaxed atomic updates of plain integers. Each operation commutes, so the result does not
// depend on the order of threads; the end of the parallel phase publishes it. Each one reads
// first, so that a popular word is shared between cores instead of bouncing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define relaxed_load(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define relaxed_store(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define relaxed_add(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)

#define relaxed_or(place, bits)                                                                    \
  do {                                                                                             \
    if ((relaxed_load(place) & (bits)) != (bits))                                                  \
      __atomic_fetch_or(place, bits, __ATOMIC_RELAXED);                                            \
  } while (0)

#define relaxed_update_while(place, value, better)                                                 \
  do {                                                                                             \
    __typeof__(*(place)) offered_ = (value), held_ = relaxed_load(place);                          \
    while (offered_ better held_ &&                                                                \
           !__atomic_compare_exchange_n(place, &held_, offered_, true, __ATOMIC_RELAXED,           \
                                        __ATOMIC_RELAXED)) {                                       \
    }                                                                                              \
  } while (0)

#define relaxed_min(place, value) relaxed_update_while(place, value, <)
#define relaxed_max(place, value) relaxed_update_while(place, value, >)

// Sets a flag. True for exactly one of the threads that do so.
static inline bool relaxed_claim(uint8_t *flag) { // NOLINT(readability-non-const-parameter)
  return !relaxed_load(flag) && !__atomic_exchange_n(flag, 1, __ATOMIC_RELAXED);
}
