// Where instructions and data keep their values. target/fields.h explains what a field is.
#pragma once

#include "arch/riscv/code.h"
#include "target/fields.h"

// The values whose upper part, once rounded, is signed in that many bits.
#define RANGE_UPPER(bits)                                                                          \
  { -(INT64_C(1) << ((bits)-1)) - 0x800, (UINT64_C(1) << (bits)) - 1 }

// On RV32 an upper part reaches every address, and a wider field holds an address without a sign.
#if TARGET_ADDRESS_BITS == 32
#define RANGE_UPPER_WORD RANGE_ANY
#define RANGE_ADDRESS RANGE_UNSIGNED(32)
#else
#define RANGE_UPPER_WORD RANGE_UPPER(32)
#define RANGE_ADDRESS RANGE_ANY
#endif

// `result` is an expression of the `old` contents and the `value`.
#define DEFINE_FIELD(name, width, result)                                                          \
  enum { field_##name##_size = (width) / 8 };                                                      \
  static inline bool field_##name##_store(struct reloc_place place, uint64_t value) {              \
    uint##width##_t old;                                                                           \
    memcpy(&old, place.bytes, sizeof old);                                                         \
    memcpy(place.bytes, &(uint##width##_t){(uint##width##_t)(result)}, sizeof old);                \
    return (void)value, true;                                                                      \
  }

// Bits `high` down to `low` of the value, moved to start at bit `to`.
#define BITS(high, low, to) (bits_of(value, high, low) << (to))

// C.LUI cannot load zero, but C.LI can.
static inline uint32_t compressed_upper(uint32_t code, uint64_t value) {
  value = upper_part(value);
  return code_registers(code_result(code), 0) | (value ? CODE_C_LUI : CODE_C_LI) |
         BITS(17, 17, 12) | BITS(16, 12, 2);
}

DEFINE_FIELD(upper, 32, code_with_upper(old, value))
DEFINE_FIELD(low_i, 32, code_with_low_i(old, value))
DEFINE_FIELD(low_s, 32, code_with_low_s(old, value))
DEFINE_FIELD(call, 64,
             code_with_upper(old, value) | (uint64_t)code_with_low_i(old >> 32, value) << 32)
DEFINE_FIELD(branch, 32,
             (old & 0x01fff07f) | BITS(12, 12, 31) | BITS(10, 5, 25) | BITS(4, 1, 8) |
                 BITS(11, 11, 7))
DEFINE_FIELD(jump, 32,
             (old & 0xfff) | BITS(20, 20, 31) | BITS(10, 1, 21) | BITS(11, 11, 20) |
                 BITS(19, 12, 12))

DEFINE_FIELD(cupper, 16, compressed_upper(old, value))
DEFINE_FIELD(cbranch, 16,
             (old & 0xe383) | BITS(8, 8, 12) | BITS(4, 3, 10) | BITS(7, 6, 5) | BITS(2, 1, 3) |
                 BITS(5, 5, 2))
DEFINE_FIELD(cjump, 16,
             (old & 0xe003) | BITS(11, 11, 12) | BITS(4, 4, 11) | BITS(9, 8, 9) | BITS(10, 10, 8) |
                 BITS(6, 6, 7) | BITS(7, 7, 6) | BITS(3, 1, 3) | BITS(5, 5, 2))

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
DEFINE_FIELD(sub6, 8, (old & 0xc0) | ((old - value) & 0x3f))

// These only say how many bytes must exist.
DEFINE_FIELD(marked, 32, old)
DEFINE_FIELD(uleb, 8, old)

#undef BITS
