// How ARM and Thumb instructions hold a relocation's value and its addend; see src/target/fields.h.
#pragma once

#include "arch/arm32/code.h"
#include "target/fields.h"

// A field that is a function of an instruction and a value, with an argument for its variants.
#define DEFINE_FIELD(name, size, family, ...)                                                      \
  enum { field_##name##_size = (size) };                                                           \
  static inline bool field_##name##_store(struct reloc_place place, uint64_t value) {              \
    return family##_store(place.bytes, value, ##__VA_ARGS__);                                      \
  }                                                                                                \
  static inline int64_t field_##name##_load(const uint8_t *bytes) {                                \
    return family##_load(bytes, ##__VA_ARGS__);                                                    \
  }

static inline bool put_word(uint8_t *bytes, uint32_t mask, uint64_t bits) {
  arm_write32(bytes, (arm_read32(bytes) & ~mask) | (bits & mask));
  return true;
}

static inline bool put_half(uint8_t *bytes, uint32_t mask, uint64_t bits) {
  arm_write16(bytes, (arm_read16(bytes) & ~mask) | (bits & mask));
  return true;
}

static inline bool put_thumb(uint8_t *bytes, uint32_t code) {
  thumb_write(bytes, code);
  return true;
}

static inline bool is_negative(uint64_t value) {
  return (int32_t)value < 0;
}

static inline uint32_t magnitude_of(uint64_t value) {
  return (uint32_t)(is_negative(value) ? -value : value);
}

// Loads and stores keep an offset's sign apart, in this bit.
enum { OFFSET_IS_ADDED = 1 << 23 };

static inline uint32_t sign_bit_of(uint64_t value) {
  return is_negative(value) ? 0 : OFFSET_IS_ADDED;
}

static inline int64_t with_sign_of(uint32_t code, uint64_t magnitude) {
  return (int64_t)(code & OFFSET_IS_ADDED ? magnitude : -magnitude);
}

// Data, and instructions that take no value.

#if IS_BIG_ENDIAN
#define DATA_FIELD(rest) field_be##rest
#else
#define DATA_FIELD(rest) field_le##rest
#endif

enum { field_data16_size = 2, field_data32_size = 4 };
#define field_data16_store DATA_FIELD(16_store)
#define field_data16_load DATA_FIELD(16_load)
#define field_data32_store DATA_FIELD(32_store)
#define field_data32_load DATA_FIELD(32_load)

static inline bool prel31_store(uint8_t *bytes, uint64_t value) {
  return put_word(bytes, INT32_MAX, value);
}

static inline int64_t prel31_load(const uint8_t *bytes) {
  return sign_extend(arm_read32(bytes), 31);
}

// bx rN becomes mov pc, rN. Anything else is fit for Armv4 already.
static inline bool bx_store(uint8_t *bytes, uint64_t value UNUSED) {
  return (arm_read32(bytes) & 0x0ffffff0) != 0x012fff10 || put_word(bytes, 0x0ffffff0, 0x01a0f000);
}

#define bx_load field_none_load

enum { field_mark16_size = 2, field_mark32_size = 4 };
#define field_mark16_store field_none_store
#define field_mark16_load field_none_load
#define field_mark32_store field_none_store
#define field_mark32_load field_none_load

DEFINE_FIELD(prel31, 4, prel31)
DEFINE_FIELD(bx, 4, bx)

// Branches. A call becomes BL or BLX, as its destination demands; no other can switch.

static inline bool call_store(uint8_t *bytes, uint64_t value) {
  if (!arm_is_call(arm_read32(bytes)) || value % 4 == 2)
    return false;
  uint32_t opcode = value & THUMB_BIT ? ARM_BLX | bits_of(value, 1, 1) << 24 : ARM_BL;
  arm_write32(bytes, opcode | bits_of(value, 25, 2));
  return true;
}

static inline int64_t call_load(const uint8_t *bytes) {
  uint32_t code = arm_read32(bytes);
  return sign_extend(code << 2 | (arm_is_blx(code) ? bits_of(code, 24, 24) << 1 : 0), 26);
}

static inline bool jump_store(uint8_t *bytes, uint64_t value) {
  return !arm_is_blx(arm_read32(bytes)) && put_word(bytes, 0xffffff, value >> 2);
}

#define jump_load call_load

static inline bool thumb_call_store(uint8_t *bytes, uint64_t value) {
  uint32_t code = (thumb_read(bytes) & ~THUMB_STAYS) | (value & THUMB_BIT ? THUMB_STAYS : 0);
  return thumb_is_call(code) && value % 4 != 2 &&
         put_thumb(bytes, thumb_with_branch24(code, value));
}

static inline int64_t thumb_call_load(const uint8_t *bytes) {
  return thumb_branch24_offset(thumb_read(bytes));
}

static inline bool thumb_jump24_store(uint8_t *bytes, uint64_t value) {
  return (value & THUMB_BIT) && put_thumb(bytes, thumb_with_branch24(thumb_read(bytes), value));
}

#define thumb_jump24_load thumb_call_load

static inline bool thumb_jump19_store(uint8_t *bytes, uint64_t value) {
  return (value & THUMB_BIT) && put_thumb(bytes, thumb_with_branch19(thumb_read(bytes), value));
}

static inline int64_t thumb_jump19_load(const uint8_t *bytes) {
  return thumb_branch19_offset(thumb_read(bytes));
}

static inline bool narrow_jump_store(uint8_t *bytes, uint64_t value, unsigned bit_count) {
  return (value & THUMB_BIT) && put_half(bytes, (1U << bit_count) - 1, value >> 1);
}

static inline int64_t narrow_jump_load(const uint8_t *bytes, unsigned bit_count) {
  return sign_extend((uint64_t)arm_read16(bytes) << 1, bit_count + 1);
}

// A field that only counts forwards holds the usual addend, -4, by wrapping.
static inline int64_t unwrap_addend(uint64_t offset, unsigned bit_count) {
  return (int64_t)bits_of(offset + THUMB_PC_BIAS, bit_count - 1, 0) - THUMB_PC_BIAS;
}

static inline bool cbz_store(uint8_t *bytes, uint64_t value) {
  return (value & THUMB_BIT) &&
         put_half(bytes, 0x2f8, bits_of(value, 6, 6) << 9 | bits_of(value, 5, 1) << 3);
}

static inline int64_t cbz_load(const uint8_t *bytes) {
  uint16_t code = arm_read16(bytes);
  return unwrap_addend(bits_of(code, 9, 9) << 6 | bits_of(code, 7, 3) << 1, 7);
}

// Armv8.1-M's Branch Future instructions, with `high_count` bits in the first halfword.
static inline bool future_store(uint8_t *bytes, uint64_t value, unsigned high_count) {
  return (value & THUMB_BIT) && put_half(bytes, (1U << high_count) - 1, value >> 12) &&
         put_half(bytes + 2, 0xffe, bits_of(value, 1, 1) << 11 | bits_of(value, 11, 2) << 1);
}

static inline int64_t future_load(const uint8_t *bytes, unsigned high_count) {
  uint32_t code = thumb_read(bytes);
  return sign_extend(code >> 16 << 12 | bits_of(code, 10, 1) << 2 | bits_of(code, 11, 11) << 1,
                     12 + high_count);
}

DEFINE_FIELD(call, 4, call)
DEFINE_FIELD(jump, 4, jump)
DEFINE_FIELD(thumb_call, 4, thumb_call)
DEFINE_FIELD(thumb_jump24, 4, thumb_jump24)
DEFINE_FIELD(thumb_jump19, 4, thumb_jump19)
DEFINE_FIELD(thumb_jump11, 2, narrow_jump, 11)
DEFINE_FIELD(thumb_jump8, 2, narrow_jump, 8)
DEFINE_FIELD(thumb_jump6, 2, cbz)
DEFINE_FIELD(future12, 4, future, 1)
DEFINE_FIELD(future16, 4, future, 5)
DEFINE_FIELD(future18, 4, future, 7)

// Parts of an address, from bit `shift` up. Each holds the whole addend, which is not shifted.

static inline bool half_store(uint8_t *bytes, uint64_t value, unsigned shift) {
  value >>= shift;
  return put_word(bytes, 0xf0fff, bits_of(value, 15, 12) << 16 | bits_of(value, 11, 0));
}

static inline int64_t half_load(const uint8_t *bytes, unsigned shift UNUSED) {
  uint32_t code = arm_read32(bytes);
  return sign_extend(bits_of(code, 19, 16) << 12 | bits_of(code, 11, 0), 16);
}

static inline bool thumb_half_store(uint8_t *bytes, uint64_t value, unsigned shift) {
  return put_thumb(bytes, thumb_with_immediate16(thumb_read(bytes), value >> shift));
}

static inline int64_t thumb_half_load(const uint8_t *bytes, unsigned shift UNUSED) {
  uint32_t code = thumb_read(bytes);
  return sign_extend(bits_of(code, 19, 16) << 12 | thumb_immediate12(code), 16);
}

static inline bool quarter_store(uint8_t *bytes, uint64_t value, unsigned shift) {
  return put_half(bytes, 0xff, value >> shift);
}

static inline int64_t quarter_load(const uint8_t *bytes, unsigned shift UNUSED) {
  return arm_read16(bytes) & 0xff;
}

DEFINE_FIELD(movw, 4, half, 0)
DEFINE_FIELD(movt, 4, half, 16)
DEFINE_FIELD(thumb_movw, 4, thumb_half, 0)
DEFINE_FIELD(thumb_movt, 4, thumb_half, 16)
DEFINE_FIELD(byte0, 2, quarter, 0)
DEFINE_FIELD(byte1, 2, quarter, 8)
DEFINE_FIELD(byte2, 2, quarter, 16)
DEFINE_FIELD(byte3, 2, quarter, 24)

// Thumb's offsets.

static inline bool thumb_ldr5_store(uint8_t *bytes, uint64_t value) {
  return put_half(bytes, 0x7c0, value << 4);
}

static inline int64_t thumb_ldr5_load(const uint8_t *bytes) {
  return (int64_t)bits_of(arm_read16(bytes), 10, 6) << 2;
}

static inline bool thumb_ldr8_store(uint8_t *bytes, uint64_t value) {
  return put_half(bytes, 0xff, value >> 2);
}

static inline int64_t thumb_ldr8_load(const uint8_t *bytes) {
  return unwrap_addend(bits_of(arm_read16(bytes), 7, 0) << 2, 10);
}

static inline bool thumb_offset_store(uint8_t *bytes, uint64_t value) {
  return put_half(bytes + 2, 0xfff, value);
}

static inline int64_t thumb_offset_load(const uint8_t *bytes) {
  return arm_read16(bytes + 2) & 0xfff;
}

static inline bool thumb_ldr12_store(uint8_t *bytes, uint64_t value) {
  return put_half(bytes, OFFSET_IS_ADDED >> 16, sign_bit_of(value) >> 16) &&
         thumb_offset_store(bytes, magnitude_of(value));
}

static inline int64_t thumb_ldr12_load(const uint8_t *bytes) {
  return with_sign_of(thumb_read(bytes), (uint64_t)thumb_offset_load(bytes));
}

enum { THUMB_ADR_SUBTRACTS = 0xa00000 };

static inline bool thumb_adr_store(uint8_t *bytes, uint64_t value) {
  uint32_t code = thumb_with_immediate12(thumb_read(bytes), magnitude_of(value));
  return put_thumb(bytes,
                   is_negative(value) ? code | THUMB_ADR_SUBTRACTS : code & ~THUMB_ADR_SUBTRACTS);
}

static inline int64_t thumb_adr_load(const uint8_t *bytes) {
  uint32_t code = thumb_read(bytes);
  return (code & THUMB_ADR_SUBTRACTS ? -1 : 1) * (int64_t)thumb_immediate12(code);
}

DEFINE_FIELD(thumb_ldr5, 2, thumb_ldr5)
DEFINE_FIELD(thumb_ldr8, 2, thumb_ldr8)
DEFINE_FIELD(thumb_offset, 4, thumb_offset)
DEFINE_FIELD(thumb_ldr12, 4, thumb_ldr12)
DEFINE_FIELD(thumb_adr, 4, thumb_adr)

// AAELF32's group relocations. Each ADD or SUB of a sequence takes the highest eight bits, at an
// even position, that remain of the magnitude. The last instruction must take all that remain.

static inline unsigned group_shift(uint32_t residue) {
  return residue <= 0xff ? 0 : 24 - ((unsigned)__builtin_clz(residue) & ~1U);
}

static inline uint32_t residue_before(unsigned group, uint64_t value) {
  uint32_t residue = magnitude_of(value);
  while (group-- > 0)
    residue &= (1U << group_shift(residue)) - 1;
  return residue;
}

enum { ALU_OPCODE_MASK = 0xfe00000, ALU_ADD = 0x2800000, ALU_SUB = 0x2400000 };

static inline bool alu_store(uint8_t *bytes, uint64_t value, unsigned group, bool is_last) {
  uint32_t opcode = arm_read32(bytes) & ALU_OPCODE_MASK, residue = residue_before(group, value);
  if ((opcode != ALU_ADD && opcode != ALU_SUB) || (is_last && residue_before(group + 1, value)))
    return false;
  return put_word(bytes, ALU_OPCODE_MASK | 0xfff,
                  (is_negative(value) ? ALU_SUB : ALU_ADD) |
                      arm_rotated_byte(residue, group_shift(residue)));
}

static inline int64_t alu_load(const uint8_t *bytes, unsigned group UNUSED, bool is_last UNUSED) {
  uint32_t code = arm_read32(bytes);
  uint64_t doubled = bits_of(code, 7, 0) << 32 | bits_of(code, 7, 0);
  return with_sign_of(code, (uint32_t)(doubled >> 2 * bits_of(code, 11, 8)));
}

static inline bool ldr_store(uint8_t *bytes, uint64_t value, unsigned group) {
  uint32_t residue = residue_before(group, value);
  return residue <= 0xfff && put_word(bytes, OFFSET_IS_ADDED | 0xfff, sign_bit_of(value) | residue);
}

static inline int64_t ldr_load(const uint8_t *bytes, unsigned group UNUSED) {
  return with_sign_of(arm_read32(bytes), arm_read32(bytes) & 0xfff);
}

static inline bool ldrs_store(uint8_t *bytes, uint64_t value, unsigned group) {
  uint32_t residue = residue_before(group, value);
  return residue <= 0xff && put_word(bytes, OFFSET_IS_ADDED | 0xf0f,
                                     sign_bit_of(value) | (residue & 0xf0) << 4 | (residue & 0xf));
}

static inline int64_t ldrs_load(const uint8_t *bytes, unsigned group UNUSED) {
  uint32_t code = arm_read32(bytes);
  return with_sign_of(code, bits_of(code, 11, 8) << 4 | bits_of(code, 3, 0));
}

static inline bool ldc_store(uint8_t *bytes, uint64_t value, unsigned group) {
  uint32_t words = residue_before(group, value) / 4;
  return words <= 0xff && put_word(bytes, OFFSET_IS_ADDED | 0xff, sign_bit_of(value) | words);
}

static inline int64_t ldc_load(const uint8_t *bytes, unsigned group UNUSED) {
  return with_sign_of(arm_read32(bytes), bits_of(arm_read32(bytes), 7, 0) << 2);
}

DEFINE_FIELD(alu0_nc, 4, alu, 0, false)
DEFINE_FIELD(alu1_nc, 4, alu, 1, false)
DEFINE_FIELD(alu0, 4, alu, 0, true)
DEFINE_FIELD(alu1, 4, alu, 1, true)
DEFINE_FIELD(alu2, 4, alu, 2, true)
DEFINE_FIELD(ldr0, 4, ldr, 0)
DEFINE_FIELD(ldr1, 4, ldr, 1)
DEFINE_FIELD(ldr2, 4, ldr, 2)
DEFINE_FIELD(ldrs0, 4, ldrs, 0)
DEFINE_FIELD(ldrs1, 4, ldrs, 1)
DEFINE_FIELD(ldrs2, 4, ldrs, 2)
DEFINE_FIELD(ldc0, 4, ldc, 0)
DEFINE_FIELD(ldc1, 4, ldc, 1)
DEFINE_FIELD(ldc2, 4, ldc, 2)
