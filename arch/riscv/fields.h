// Where instructions and data keep their values. target/fields.h explains what a field is.
#pragma once

#include "arch/riscv/code.h"
#include "target/differences.h"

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

#undef BITS
