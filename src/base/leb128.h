// Appends numbers in the variable-length form that reader.h reads: seven bits a byte, the lowest
// first, with the top bit set on every byte but the last.
#pragma once

#include "base/vec.h"

static inline void leb128_add_unsigned(byte_vec *bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    vec_push(bytes, (uint8_t)(value | 0x80));
  vec_push(bytes, (uint8_t)value);
}

static inline void leb128_add_signed(byte_vec *bytes, int64_t value) {
  for (; value < -0x40 || value >= 0x40; value >>= 7)
    vec_push(bytes, (uint8_t)(value | 0x80));
  vec_push(bytes, (uint8_t)(value & 0x7f));
}
