// From our records to a file's. Each encoder returns the byte after what it wrote.
#pragma once

#include "elf/records.h"

uint8_t *elf_encode_header(struct elf_format format, uint8_t *out, const struct elf_header *header);
uint8_t *elf_encode_segment(struct elf_format format, uint8_t *out,
                            const struct elf_segment *segment);
uint8_t *elf_encode_section(struct elf_format format, uint8_t *out,
                            const struct elf_section *section);
uint8_t *elf_encode_relocs(struct elf_format format, bool with_addends, uint8_t *out,
                           const struct elf_reloc *relocs, size_t count);

static inline uint64_t elf_reloc_info(struct elf_format format, const struct elf_reloc *reloc) {
  return (uint64_t)reloc->symbol_index << (format.is_64_bit ? 32 : 8) | reloc->type;
}

// The start of a note, up to its description. `owner` is terminated.
uint8_t *elf_encode_note_header(struct elf_format format, uint8_t *out, const char *owner,
                                uint32_t type, uint32_t description_size);

static inline size_t elf_note_header_size(const char *owner) {
  return 12 + align_up(strlen(owner) + 1, 4);
}

static inline uint8_t *elf_encode_symbol(struct elf_format format, uint8_t *out,
                                         const struct elf_symbol *symbol) {
  if (elf_is_native(format))
    return mempcpy(out, symbol, sizeof *symbol);
  out = elf_write32(format, out, symbol->name);
  if (!format.is_64_bit)
    out = elf_write32(format, elf_write32(format, out, symbol->value), symbol->size);
  *out++ = symbol->info;
  *out++ = symbol->other;
  out = elf_write16(format, out, symbol->section_index);
  if (format.is_64_bit)
    out = elf_write64(format, elf_write64(format, out, symbol->value), symbol->size);
  return out;
}
