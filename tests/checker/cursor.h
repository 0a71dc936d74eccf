// All bytes of the file are read through a cursor, which cannot overrun: past its end it yields
// zeros and remembers that it has failed.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
  const uint8_t *bytes;
  uint64_t size, at;
  unsigned word_size;
  bool is_big_endian, has_failed;
};

// Whether [start, start + size) lies in [outer, outer + outer_size), whatever the numbers.
static inline bool is_within(uint64_t start, uint64_t size, uint64_t outer, uint64_t outer_size) {
  return start >= outer && start - outer <= outer_size && size <= outer_size - (start - outer);
}

static inline uint64_t round_down(uint64_t value, uint64_t unit) {
  return value - value % unit;
}

static inline uint64_t round_up(uint64_t value, uint64_t unit) {
  return round_down(value + unit - 1, unit);
}

static inline bool has_more(const struct cursor *cursor) {
  return cursor->at < cursor->size;
}

static inline void give_up(struct cursor *cursor) {
  cursor->at = cursor->size;
  cursor->has_failed = true;
}

// A part of the whole, wherever its cursor stands. It has failed if it does not fit.
static inline struct cursor slice(struct cursor whole, uint64_t offset, uint64_t size) {
  whole.has_failed = !is_within(offset, size, 0, whole.size);
  whole.bytes += whole.has_failed ? 0 : offset;
  whole.size = whole.has_failed ? 0 : size;
  whole.at = 0;
  return whole;
}

static inline struct cursor slice_from(struct cursor whole, uint64_t offset) {
  return slice(whole, offset, whole.size - offset);
}

static inline struct cursor take(struct cursor *cursor, uint64_t size) {
  struct cursor part = slice(*cursor, cursor->at, size);
  if (part.has_failed)
    give_up(cursor);
  cursor->at += part.size;
  return part;
}

static inline uint64_t take_number(struct cursor *cursor, unsigned size) {
  struct cursor part = take(cursor, size);
  uint64_t value = 0;
  for (uint64_t i = 0; i < part.size; i++)
    value = value << 8 | part.bytes[part.is_big_endian ? i : size - 1 - i];
  return value;
}

static inline int64_t sign_extend(uint64_t value, unsigned bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline int64_t take_signed(struct cursor *cursor, unsigned size) {
  return sign_extend(take_number(cursor, size), 8 * size);
}

static inline uint64_t take_word(struct cursor *cursor) {
  return take_number(cursor, cursor->word_size);
}

static inline uint64_t take_leb128(struct cursor *cursor, bool is_signed) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    uint64_t byte = take_number(cursor, 1);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80)
      return is_signed && shift + 7 < 64 ? (uint64_t)sign_extend(value, shift + 7) : value;
  }
  give_up(cursor);
  return 0;
}

static inline const char *take_string(struct cursor *cursor) {
  const char *start = (const char *)cursor->bytes + cursor->at;
  uint64_t length = has_more(cursor) ? strnlen(start, cursor->size - cursor->at) : 0;
  return take(cursor, length + 1).has_failed ? "" : start;
}

// A record of DWARF or .eh_frame, after its length of 32 or 64 bits.
static inline struct cursor take_unit(struct cursor *cursor) {
  uint64_t length = take_number(cursor, 4);
  return take(cursor, length == UINT32_MAX ? take_number(cursor, 8) : length);
}

static inline uint64_t element(struct cursor array, uint64_t index, unsigned size) {
  struct cursor part = slice(array, index * size, size);
  return take_number(&part, size);
}

// Null unless the table has that offset and ends in a null byte.
static inline const char *string_at(struct cursor table, uint64_t offset) {
  return offset < table.size && !table.bytes[table.size - 1] ? (const char *)table.bytes + offset
                                                             : NULL;
}
