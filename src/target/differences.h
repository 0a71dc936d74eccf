// Where the linker takes bytes out of code, the assembler cannot know the distance between two
// labels. It leaves a pair of relocations at one place: the first adds one label, or stores it, and
// the second subtracts the other. These are their fields, which are little-endian and wrap.
#pragma once

#include "target/fields.h"

// `result` is an expression of the `old` contents and the `value`.
#define DEFINE_FIELD(name, width, result)                                                          \
  enum { field_##name##_size = (width) / 8 };                                                      \
  static inline bool field_##name##_store(struct reloc_place place, uint64_t value) {              \
    uint##width##_t old;                                                                           \
    memcpy(&old, place.bytes, sizeof old);                                                         \
    memcpy(place.bytes, &(uint##width##_t){(uint##width##_t)(result)}, sizeof old);                \
    return (void)value, true;                                                                      \
  }

DEFINE_FIELD(add8, 8, old + value)
DEFINE_FIELD(add16, 16, old + value)
DEFINE_FIELD(add32, 32, old + value)
DEFINE_FIELD(add64, 64, old + value)
DEFINE_FIELD(sub8, 8, old - value)
DEFINE_FIELD(sub16, 16, old - value)
DEFINE_FIELD(sub32, 32, old - value)
DEFINE_FIELD(sub64, 64, old - value)

// The operand of DW_CFA_advance_loc shares a byte with its opcode.
DEFINE_FIELD(set6, 8, (old & 0xc0) | (value & 0x3f))
DEFINE_FIELD(add6, 8, (old & 0xc0) | ((old + value) & 0x3f))
DEFINE_FIELD(sub6, 8, (old & 0xc0) | ((old - value) & 0x3f))

// For rows whose base is MARKER, these only say how many bytes must exist.
DEFINE_FIELD(marked, 32, old)
DEFINE_FIELD(uleb, 8, old)

// A difference in ULEB128 is stored at once, since neither label alone need fit.
struct uleb128_types {
  uint32_t first, second;
  bool adds; // Whether the difference is added to the number at the place, or replaces it.
};

// The relocation at `index` has one of those types. Returns how many relocations it has used.
size_t differences_store_uleb128(const struct apply_job *job, size_t index,
                                 struct uleb128_types types);
