#include "elf/encode.h"

uint8_t *elf_encode_header(struct elf_format format, uint8_t *out,
                           const struct elf_header *header) {
  out = mempcpy(out, header->ident, EI_NIDENT);
  out = elf_write16(format, out, header->type);
  out = elf_write16(format, out, header->machine);
  out = elf_write32(format, out, header->version);
  out = elf_write_word(format, out, header->entry);
  out = elf_write_word(format, out, header->segment_table_offset);
  out = elf_write_word(format, out, header->section_table_offset);
  out = elf_write32(format, out, header->flags);
  out = elf_write16(format, out, header->header_size);
  out = elf_write16(format, out, header->segment_entry_size);
  out = elf_write16(format, out, header->segment_count);
  out = elf_write16(format, out, header->section_entry_size);
  out = elf_write16(format, out, header->section_count);
  return elf_write16(format, out, header->names_index);
}

uint8_t *elf_encode_segment(struct elf_format format, uint8_t *out,
                            const struct elf_segment *segment) {
  out = elf_write32(format, out, segment->type);
  if (format.is_64_bit)
    out = elf_write32(format, out, segment->flags);
  out = elf_write_word(format, out, segment->offset);
  out = elf_write_word(format, out, segment->addr);
  out = elf_write_word(format, out, segment->load_addr);
  out = elf_write_word(format, out, segment->file_size);
  out = elf_write_word(format, out, segment->memory_size);
  if (!format.is_64_bit)
    out = elf_write32(format, out, segment->flags);
  return elf_write_word(format, out, segment->alignment);
}

uint8_t *elf_encode_section(struct elf_format format, uint8_t *out,
                            const struct elf_section *section) {
  out = elf_write32(format, out, section->name);
  out = elf_write32(format, out, section->type);
  out = elf_write_word(format, out, section->flags);
  out = elf_write_word(format, out, section->addr);
  out = elf_write_word(format, out, section->offset);
  out = elf_write_word(format, out, section->size);
  out = elf_write32(format, out, section->link);
  out = elf_write32(format, out, section->info);
  out = elf_write_word(format, out, section->alignment);
  return elf_write_word(format, out, section->entry_size);
}

uint8_t *elf_encode_relocs(struct elf_format format, bool with_addends, uint8_t *out,
                           const struct elf_reloc *relocs, size_t count) {
  if (elf_is_native(format) && with_addends)
    return count ? mempcpy(out, relocs, count * sizeof *relocs) : out;
  for (size_t i = 0; i < count; i++) {
    out = elf_write_word(format, out, relocs[i].offset);
    out = elf_write_word(format, out, elf_reloc_info(format, &relocs[i]));
    if (with_addends)
      out = elf_write_word(format, out, (uint64_t)relocs[i].addend);
  }
  return out;
}

uint8_t *elf_encode_note_header(struct elf_format format, uint8_t *out, const char *owner,
                                uint32_t type, uint32_t description_size) {
  size_t owner_size = strlen(owner) + 1;
  uint8_t *name = elf_write32(format, out, owner_size);
  name = elf_write32(format, elf_write32(format, name, description_size), type);
  memcpy(name, owner, owner_size);
  return out + elf_note_header_size(owner);
}
