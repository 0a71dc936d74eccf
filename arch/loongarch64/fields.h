// Where instructions keep their values. target/fields.h explains what a field is.
#pragma once

#include "arch/loongarch64/code.h"
#include "target/differences.h"

// The values that are signed in `bits` once they are rounded to a multiple of 2 ** `low_bits`.
#define RANGE_ROUNDED(bits, low_bits)                                                              \
  { -(INT64_C(1) << ((bits)-1)) - (1 << ((low_bits)-1)), (UINT64_C(1) << (bits)) - 1 }

// The four parts of an address.
DEFINE_FIELD(low, 32, code_with_12(old, value))
DEFINE_FIELD(high, 32, code_with_20(old, value >> 12))
DEFINE_FIELD(higher, 32, code_with_20(old, value >> 32))
DEFINE_FIELD(highest, 32, code_with_12(old, value >> 52))

DEFINE_FIELD(rounded, 32, code_with_20(old, nearest_page(value) >> 12))
DEFINE_FIELD(words, 32, code_with_20(old, value >> 2))
DEFINE_FIELD(branch16, 32, code_with_16(old, value >> 2))
DEFINE_FIELD(branch21, 32, code_with_bits(code_with_16(old, value >> 2), 0, 5, value >> 18))
DEFINE_FIELD(branch26, 32, code_with_bits(code_with_16(old, value >> 2), 0, 10, value >> 18))
DEFINE_FIELD(call36, 64,
             code_with_20(old, (value + (1 << 17)) >> 18) |
                 (uint64_t)code_with_16(old >> 32, value >> 2) << 32)

enum { field_low_or_jump_size = INSTRUCTION_SIZE, field_add24_size = 3, field_sub24_size = 3 };

// Before R_LARCH_CALL36, the medium model called with pcalau12i and jirl, which counts in words.
static inline bool field_low_or_jump_store(struct reloc_place place, uint64_t value) {
  if (LIKELY(code_opcode16(read_le32(place.bytes)) != CODE_JIRL))
    return field_low_store(place, value);
  return value % INSTRUCTION_SIZE == 0 && field_branch16_store(place, sign_extend(value, 12));
}

static inline bool field_add24_store(struct reloc_place place, uint64_t value) {
  value += read_le16(place.bytes) | place.bytes[2] << 16;
  place.bytes[2] = (uint8_t)(value >> 16);
  return field_le16_store(place, value);
}

static inline bool field_sub24_store(struct reloc_place place, uint64_t value) {
  return field_add24_store(place, -value);
}
