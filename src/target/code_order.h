// Some big-endian processors read their instructions as little-endian, as in ARM's BE8. Objects are
// big-endian throughout, and so is all that the linker writes. Once code has been relocated, its
// instructions are reversed one by one. Only the mapping symbols, such as $a and $d, tell them from
// the data among them.
#pragma once

#include <stdint.h>

struct code_order_abi {
  const char *option; // Asks for the reversal.
  // How many bytes are reversed together from a mapping symbol on: 1 for data. Zero for any other
  // symbol.
  unsigned (*unit_size)(const char *symbol_name);
};

// Leaves the last bytes as they are if they make no whole unit.
static inline void code_order_reverse(uint8_t *bytes, uint64_t size, unsigned unit_size) {
  for (; unit_size > 1 && size >= unit_size; bytes += unit_size, size -= unit_size) {
    for (uint8_t *low = bytes, *high = bytes + unit_size - 1; low < high; low++, high--) {
      uint8_t byte = *low;
      *low = *high;
      *high = byte;
    }
  }
}
