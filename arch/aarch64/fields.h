// Where instructions keep their immediates. target/fields.h explains what a field is.
#pragma once

#include "arch/aarch64/code.h"
#include "target/fields.h"

// A signed group chooses between MOVZ and MOVN, which inverts its operand. A MOVK stays one.
static inline uint32_t code_with_signed_group(uint32_t code, uint64_t value, unsigned group) {
  enum { KEEPS_OTHER_GROUPS = 1 << 29 };
  if (!(code & KEEPS_OTHER_GROUPS)) {
    bool is_negative = (int64_t)value < 0;
    code = code_with_bits(code, 30, 30, !is_negative);
    value = is_negative ? ~value : value;
  }
  return code_with_bits(code, 20, 5, value >> 16 * group);
}

#define DEFINE_CODE_FIELD(name, new_code)                                                          \
  enum { field_##name##_size = INSTRUCTION_SIZE };                                                 \
  static inline bool field_##name##_store(struct reloc_place place, uint64_t value) {              \
    uint32_t code = read_le32(place.bytes);                                                        \
    write_le32(place.bytes, new_code);                                                             \
    return true;                                                                                   \
  }

DEFINE_CODE_FIELD(adr, code_with_adr_offset(code, value))
DEFINE_CODE_FIELD(adrp, code_with_adr_offset(code, value / ADRP_PAGE_SIZE))

DEFINE_CODE_FIELD(offset14, code_with_bits(code, 18, 5, value >> 2))
DEFINE_CODE_FIELD(offset19, code_with_bits(code, 23, 5, value >> 2))
DEFINE_CODE_FIELD(offset26, code_with_bits(code, 25, 0, value >> 2))

// The low 12 bits, for an access of that many bits. ADD is like an access of 8.
DEFINE_CODE_FIELD(low8, code_with_page_offset(code, value, 1))
DEFINE_CODE_FIELD(low16, code_with_page_offset(code, value, 2))
DEFINE_CODE_FIELD(low32, code_with_page_offset(code, value, 4))
DEFINE_CODE_FIELD(low64, code_with_page_offset(code, value, 8))
DEFINE_CODE_FIELD(low128, code_with_page_offset(code, value, 16))
DEFINE_CODE_FIELD(high12, code_with_bits(code, 21, 10, value >> 12))
DEFINE_CODE_FIELD(slot15, code_with_bits(code, 21, 10, value >> 3))

DEFINE_CODE_FIELD(mov0, code_with_bits(code, 20, 5, value))
DEFINE_CODE_FIELD(mov1, code_with_bits(code, 20, 5, value >> 16))
DEFINE_CODE_FIELD(mov2, code_with_bits(code, 20, 5, value >> 32))
DEFINE_CODE_FIELD(mov3, code_with_bits(code, 20, 5, value >> 48))
DEFINE_CODE_FIELD(movnz0, code_with_signed_group(code, value, 0))
DEFINE_CODE_FIELD(movnz1, code_with_signed_group(code, value, 1))
DEFINE_CODE_FIELD(movnz2, code_with_signed_group(code, value, 2))
DEFINE_CODE_FIELD(movnz3, code_with_signed_group(code, value, 3))
