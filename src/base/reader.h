// A cursor over untrusted bytes that cannot overrun. A read past the end yields zero and sets
// `failed` for good, so a parser reads a whole record and checks once.
#pragma once

#include "base/bits.h"

struct reader {
  const uint8_t *at, *end;
  bool is_big_endian;
  bool failed;
};

static inline struct reader reader_over(const void *data, size_t size, bool is_big_endian) {
  return (struct reader){data, (const uint8_t *)data + size, is_big_endian, false};
}

static inline size_t reader_left(const struct reader *reader) {
  return (size_t)(reader->end - reader->at);
}

// The next `size` bytes, or NULL.
static inline const uint8_t *reader_take(struct reader *reader, uint64_t size) {
  if (size > reader_left(reader)) {
    reader->failed = true;
    reader->at = reader->end;
    return NULL;
  }
  reader->at += size;
  return reader->at - size;
}

// An unsigned number of 1 to 8 bytes.
static inline uint64_t reader_number(struct reader *reader, unsigned size) {
  const uint8_t *bytes = reader_take(reader, size);
  uint64_t value = 0;
  if (bytes)
    memcpy(&value, bytes, size);
  return reader->is_big_endian ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
}

static inline uint64_t reader_leb128(struct reader *reader, bool is_signed) {
  uint64_t value = 0;
  unsigned shift = 0;
  uint64_t byte;
  do {
    byte = reader_number(reader, 1);
    if (shift < 64) {
      value |= (byte & 0x7f) << shift;
      shift += 7;
    }
  } while (byte & 0x80);
  return is_signed && shift < 64 ? (uint64_t)sign_extend(value, shift) : value;
}

static inline uint64_t reader_uleb128(struct reader *reader) {
  return reader_leb128(reader, false);
}

static inline int64_t reader_sleb128(struct reader *reader) {
  return (int64_t)reader_leb128(reader, true);
}

// A terminated string; "" if it has no end.
static inline const char *reader_text(struct reader *reader) {
  size_t size = strnlen((const char *)reader->at, reader_left(reader));
  const uint8_t *text = reader_take(reader, size + 1);
  return text ? (const char *)text : "";
}
