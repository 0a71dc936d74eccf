// How PowerPC instructions hold a relocation's value; see src/target/fields.h. The file that
// includes this has defined IS_BIG_ENDIAN.
#pragma once

#include "arch/ppc32/code.h"
#include "arch/ppc32/vle.h"
#include "target/fields.h"

#define FORMAT ((struct elf_format){.is_big_endian = IS_BIG_ENDIAN})

// These are the core's own fields, so that its kernel for plain data knows them.
enum { field_word_size = 4, field_half_size = 2 };
#if IS_BIG_ENDIAN
#define field_word_store field_be32_store
#define field_half_store field_be16_store
#else
#define field_word_store field_le32_store
#define field_half_store field_le16_store
#endif

static inline bool store_bits(struct reloc_place place, uint32_t mask, uint64_t value) {
  store_under_mask(FORMAT, place.bytes, mask, value);
  return true;
}

// At a fixed address a PLT slot is absolute, so its addis must not add r30.
static inline bool store_slot_high(struct reloc_place place, uint64_t value) {
  if (!range_fits(place_offset(place) - immediate_offset(FORMAT), INSTRUCTION_SIZE,
                  place.job->size))
    return false;
  if (!place.job->bases.is_pic)
    store_under_mask(FORMAT, place.bytes - immediate_offset(FORMAT), BASE_REGISTER_MASK, R0);
  return field_half_store(place, value >> 16);
}

// A branch with a negative field is predicted to be taken, unless a bit reverses that. One that
// is always taken has no such bit.
static inline bool store_with_hint(struct reloc_place place, uint64_t value, bool is_likely) {
  enum { REVERSE = 0x00200000, ALWAYS = 0x02800000 };
  if ((elf_read32(FORMAT, place.bytes) & ALWAYS) != ALWAYS)
    store_bits(place, REVERSE, is_likely == ((int64_t)value < 0) ? 0 : REVERSE);
  return store_bits(place, BRANCH14_MASK, value);
}

// addpcis keeps bits 15:6 and bit 0 of its operand in place, and bits 5:1 in its base register.
static inline bool store_addpcis(struct reloc_place place, uint16_t high) {
  enum { IN_PLACE = 0xffc1 };
  return store_bits(place, IN_PLACE | BASE_REGISTER_MASK,
                    (high & IN_PLACE) | bits_of(high, 5, 1) << 16);
}

static inline bool store_vle_branch8(struct reloc_place place, uint64_t value) {
  return field_half_store(place, (elf_read16(FORMAT, place.bytes) & 0xff00) | bits_of(value, 8, 1));
}

// e_li has four more bits, which take the sign.
static inline bool store_split16a(struct reloc_place place, uint16_t half) {
  if (is_vle_load_immediate(elf_read32(FORMAT, place.bytes)))
    return store_bits(place, SPLIT20_MASK, split20((uint64_t)sign_extend(half, 16)));
  return store_bits(place, SPLIT16A_MASK, split16a(half));
}

// e_add16i would read r0, where loads and stores take zero, so it becomes an e_li.
static inline bool store_vle_low16(struct reloc_place place, uint64_t value) {
  uint32_t code = elf_read32(FORMAT, place.bytes);
  if (opcode_of(code) != VLE_OPCODE_ADD16I || base_register(code) != R0)
    return store_bits(place, 0xffff, value);
  field_word_store(place, VLE_LOAD_IMMEDIATE | result_register(code) << 21);
  return store_split16a(place, (uint16_t)value);
}

#define DEFINE_FIELD(name, size, store)                                                            \
  enum { field_##name##_size = (size) };                                                           \
  static inline bool field_##name##_store(struct reloc_place place, uint64_t value) {              \
    return store;                                                                                  \
  }

DEFINE_FIELD(mark, 4, field_none_store(place, value))
DEFINE_FIELD(high, 2, field_half_store(place, value >> 16))
DEFINE_FIELD(high_adjusted, 2, field_half_store(place, high_adjusted(value)))
DEFINE_FIELD(slot_high, 2, store_slot_high(place, value))
DEFINE_FIELD(slot_adjusted, 2, store_slot_high(place, value + 0x8000))
DEFINE_FIELD(branch24, 4, store_bits(place, BRANCH24_MASK, value))
DEFINE_FIELD(branch14, 4, store_bits(place, BRANCH14_MASK, value))
DEFINE_FIELD(likely14, 4, store_with_hint(place, value, true))
DEFINE_FIELD(unlikely14, 4, store_with_hint(place, value, false))
DEFINE_FIELD(word30, 4, store_bits(place, ~UINT32_C(3), value))
DEFINE_FIELD(adapted_word, 4, field_word_store(place, value)) // Not for the kernel.
DEFINE_FIELD(low16, 4, store_bits(place, 0xffff, value))
DEFINE_FIELD(addpcis, 4, store_addpcis(place, high_adjusted(value)))

DEFINE_FIELD(vle_branch8, 2, store_vle_branch8(place, value))
DEFINE_FIELD(vle_branch15, 4, store_bits(place, 0x0000fffe, value))
DEFINE_FIELD(vle_branch24, 4, store_bits(place, 0x01fffffe, value))
DEFINE_FIELD(vle_low16, 4, store_vle_low16(place, value))
DEFINE_FIELD(split20, 4, store_bits(place, SPLIT20_MASK, split20(value)))
DEFINE_FIELD(low_a, 4, store_split16a(place, (uint16_t)value))
DEFINE_FIELD(high_a, 4, store_split16a(place, (uint16_t)(value >> 16)))
DEFINE_FIELD(adjusted_a, 4, store_split16a(place, high_adjusted(value)))
DEFINE_FIELD(low_d, 4, store_bits(place, SPLIT16D_MASK, split16d(value)))
DEFINE_FIELD(high_d, 4, store_bits(place, SPLIT16D_MASK, split16d(value >> 16)))
DEFINE_FIELD(adjusted_d, 4, store_bits(place, SPLIT16D_MASK, split16d(high_adjusted(value))))
