// Opening a small object is a chain of cache misses: its last section headers, and then the tables
// that they point to. Each step here starts one link of the chain, so that a batch of objects can
// wait for them together. They guess at an unchecked ELF64 file, and a wrong guess does no harm.
//
// GCC drops a call to a function that only prefetches, unless it has inlined it first.
#pragma once

#include "base/bits.h"
#include "elf/records.h"

// Assemblers end a file with its section headers, and those with the symbols and the names.
enum { PREFETCHED_TABLE_COUNT = 3 };

static inline const struct elf_section *prefetch_last_headers(const uint8_t *data, size_t size) {
  size_t wanted = PREFETCHED_TABLE_COUNT * sizeof(struct elf_section);
  return data && size >= wanted ? (const struct elf_section *)(data + size - wanted) : NULL;
}

static ALWAYS_INLINE void prefetch_headers(const uint8_t *data, size_t size) {
  const struct elf_section *headers = prefetch_last_headers(data, size);
  if (!headers)
    return;
  __builtin_prefetch(data);
  for (size_t i = 0; i <= PREFETCHED_TABLE_COUNT; i++)
    __builtin_prefetch(headers + i);
}

static ALWAYS_INLINE void prefetch_tables(const uint8_t *data, size_t size) {
  const struct elf_section *headers = prefetch_last_headers(data, size);
  for (size_t i = 0; headers && i < PREFETCHED_TABLE_COUNT; i++) {
    __builtin_prefetch(data + min_u64(headers[i].offset, size));
    __builtin_prefetch(data + min_u64(headers[i].offset + headers[i].size - 1, size));
  }
}
