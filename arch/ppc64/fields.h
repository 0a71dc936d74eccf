// How PPC64LE instructions hold a relocation's value; see src/target/fields.h. A 16-bit field is
// the first half of its instruction.
#pragma once

#include "arch/ppc64/code.h"
#include "target/fields.h"

// What an addis and the signed half that follows it reach together.
#define RANGE_ADJUSTED                                                                             \
  { INT64_C(-0x80008000), UINT32_MAX }

static inline bool store_bits(uint8_t *code, uint32_t mask, uint64_t value) {
  write_le32(code, (read_le32(code) & ~mask) | (value & mask));
  return true;
}

// The ABI has no type of its own for the DQ form, which needs more alignment than the DS form.
static inline bool store_scaled(uint8_t *code, uint64_t value) {
  uint32_t opcode_bits = is_dq_form(read_le32(code)) ? 15 : 3;
  return !(value & opcode_bits) && store_bits(code, 0xffff & ~opcode_bits, value);
}

static inline bool store_prefixed(uint8_t *code, unsigned width, uint64_t value) {
  store_bits(code, (UINT32_C(1) << (width - 16)) - 1, value >> 16);
  return store_bits(code + 4, 0xffff, value);
}

// addpcis keeps its operand in three pieces.
static inline bool store_dx(uint8_t *code, uint32_t half) {
  return store_bits(code, 0x001fffc1, (half & 0xffc1) | (half & 0x3e) << 15);
}

#define HALF_OF_34_BITS (UINT64_C(1) << 33)

#define INSTRUCTION_FIELD(name, size, store)                                                       \
  enum { field_##name##_size = (size) };                                                           \
  static inline bool field_##name##_store(struct reloc_place place, uint64_t value) {              \
    return store;                                                                                  \
  }

// Sixteen bits from `shift` up. `carry` makes up for a lower part that will be sign-extended.
#define UPPER_FIELD(name, shift, carry)                                                            \
  INSTRUCTION_FIELD(name, 2, field_le16_store(place, (value + (carry)) >> (shift)))

UPPER_FIELD(high, 16, 0)
UPPER_FIELD(higha, 16, 0x8000)
UPPER_FIELD(higher, 32, 0)
UPPER_FIELD(highera, 32, 0x8000)
UPPER_FIELD(highest, 48, 0)
UPPER_FIELD(highesta, 48, 0x8000)
UPPER_FIELD(higher34, 34, 0)
UPPER_FIELD(highera34, 34, HALF_OF_34_BITS)
UPPER_FIELD(highest34, 50, 0)
UPPER_FIELD(highesta34, 50, HALF_OF_34_BITS)
INSTRUCTION_FIELD(ds, 4, store_scaled(place.bytes, value))
INSTRUCTION_FIELD(dx, 4, store_dx(place.bytes, high_adjusted(value)))
INSTRUCTION_FIELD(word30, 4, store_bits(place.bytes, 0xfffffffc, value))
INSTRUCTION_FIELD(branch24, 4, store_bits(place.bytes, BRANCH24_MASK, value))
INSTRUCTION_FIELD(branch14, 4, store_bits(place.bytes, BRANCH14_MASK, value))
INSTRUCTION_FIELD(prefix28, 8, store_prefixed(place.bytes, 28, value))
INSTRUCTION_FIELD(prefix34, 8, store_prefixed(place.bytes, 34, value))
INSTRUCTION_FIELD(high30, 8, store_prefixed(place.bytes, 34, value >> 34))
INSTRUCTION_FIELD(higha30, 8, store_prefixed(place.bytes, 34, (value + HALF_OF_34_BITS) >> 34))
