// How PowerPC instructions hold a relocation's value; see src/target/fields.h.
#pragma once

#include "arch/ppc32/code.h"
#include "target/fields.h"

enum {
  field_high_size = 2,
  field_high_adjusted_size = 2,
  field_slot_high_size = 2,
  field_slot_adjusted_size = 2,
  field_branch24_size = INSTRUCTION_SIZE,
  field_branch14_size = INSTRUCTION_SIZE,
  field_likely14_size = INSTRUCTION_SIZE,
  field_unlikely14_size = INSTRUCTION_SIZE,
  field_mark_size = INSTRUCTION_SIZE,
};

static inline bool field_mark_store(struct reloc_place place, uint64_t value) {
  return field_none_store(place, value);
}

static inline bool field_high_store(struct reloc_place place, uint64_t value) {
  return field_be16_store(place, value >> 16);
}

static inline bool field_high_adjusted_store(struct reloc_place place, uint64_t value) {
  return field_be16_store(place, high_adjusted(value));
}

static inline bool store_under_mask(uint8_t *code, uint32_t mask, uint64_t value) {
  write_be32(code, (read_be32(code) & ~mask) | (value & mask));
  return true;
}

// At a fixed address a PLT slot is absolute, so its addis must not add r30.
static inline bool field_slot_high_store(struct reloc_place place, uint64_t value) {
  enum { BASE_REGISTER_MASK = 0x001f0000 };
  if (place_offset(place) < 2)
    return false;
  if (!place.job->bases.is_pic)
    store_under_mask(place.bytes - 2, BASE_REGISTER_MASK, R0);
  return field_high_store(place, value);
}

static inline bool field_slot_adjusted_store(struct reloc_place place, uint64_t value) {
  return field_slot_high_store(place, value + 0x8000);
}

static inline bool field_branch24_store(struct reloc_place place, uint64_t value) {
  return store_under_mask(place.bytes, BRANCH24_MASK, value);
}

static inline bool field_branch14_store(struct reloc_place place, uint64_t value) {
  return store_under_mask(place.bytes, 0xfffc, value);
}

// A branch with a negative field is predicted to be taken, unless a bit reverses that. One that
// is always taken has no such bit.
static inline bool store_with_hint(struct reloc_place place, uint64_t value, bool is_likely) {
  enum { REVERSE = 0x00200000, ALWAYS = 0x02800000 };
  if ((read_be32(place.bytes) & ALWAYS) != ALWAYS)
    store_under_mask(place.bytes, REVERSE, is_likely == ((int64_t)value < 0) ? 0 : REVERSE);
  return field_branch14_store(place, value);
}

static inline bool field_likely14_store(struct reloc_place place, uint64_t value) {
  return store_with_hint(place, value, true);
}

static inline bool field_unlikely14_store(struct reloc_place place, uint64_t value) {
  return store_with_hint(place, value, false);
}
