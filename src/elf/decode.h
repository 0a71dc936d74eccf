// From a file's records to ours. The callers have checked that the bytes are there.
#pragma once

#include "base/arena.h"
#include "elf/records.h"

// Reads the header at the start of `size` bytes. False if they hold no whole ELF header.
bool elf_decode_header(const uint8_t *data, size_t size, struct elf_header *header,
                       struct elf_format *format);

// These return `data` itself for a native file, and otherwise a converted copy.
const struct elf_section *elf_decode_sections(struct arena *arena, struct elf_format format,
                                              const uint8_t *data, size_t count);
const struct elf_symbol *elf_decode_symbols(struct arena *arena, struct elf_format format,
                                            const uint8_t *data, size_t count);

struct elf_segment elf_decode_segment(struct elf_format format, const uint8_t *data);

// What a SHT_RELA, SHT_REL or SHT_CREL section holds.
struct elf_reloc_table {
  size_t count;
  bool has_addends;
};

// False if the section's size or header makes no sense.
bool elf_measure_relocs(struct elf_format format, uint32_t section_type, const uint8_t *data,
                        size_t size, struct elf_reloc_table *table);

// Fills `out` with a measured table. Missing addends become zero. False if it ends early.
bool elf_decode_relocs(struct elf_format format, uint32_t section_type, const uint8_t *data,
                       size_t size, struct elf_reloc *out);
