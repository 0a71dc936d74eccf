#include "elf/decode.h"

#include "base/reader.h"

// Reads consecutive fields. Unlike struct reader, it trusts that they are there.
struct fields {
  const uint8_t *at;
  struct elf_format format;
};

static inline uint8_t next8(struct fields *in) {
  return *in->at++;
}

static inline uint16_t next16(struct fields *in) {
  in->at += 2;
  return elf_read16(in->format, in->at - 2);
}

static inline uint32_t next32(struct fields *in) {
  in->at += 4;
  return elf_read32(in->format, in->at - 4);
}

static inline uint64_t next_word(struct fields *in) {
  if (!in->format.is_64_bit)
    return next32(in);
  in->at += 8;
  return elf_read64(in->format, in->at - 8);
}

bool elf_decode_header(const uint8_t *data, size_t size, struct elf_header *header,
                       struct elf_format *format) {
  if (size < EI_NIDENT || (data[EI_CLASS] != ELFCLASS32 && data[EI_CLASS] != ELFCLASS64) ||
      (data[EI_DATA] != ELFDATA2LSB && data[EI_DATA] != ELFDATA2MSB))
    return false;
  *format = (struct elf_format){data[EI_CLASS] == ELFCLASS64, data[EI_DATA] == ELFDATA2MSB};
  if (size < elf_header_size(*format))
    return false;

  struct fields in = {data + EI_NIDENT, *format};
  memcpy(header->ident, data, EI_NIDENT);
  header->type = next16(&in);
  header->machine = next16(&in);
  header->version = next32(&in);
  header->entry = next_word(&in);
  header->segment_table_offset = next_word(&in);
  header->section_table_offset = next_word(&in);
  header->flags = next32(&in);
  header->header_size = next16(&in);
  header->segment_entry_size = next16(&in);
  header->segment_count = next16(&in);
  header->section_entry_size = next16(&in);
  header->section_count = next16(&in);
  header->names_index = next16(&in);
  return true;
}

const struct elf_section *elf_decode_sections(struct arena *arena, struct elf_format format,
                                              const uint8_t *data, size_t count) {
  if (elf_is_native(format))
    return (const struct elf_section *)data;
  struct elf_section *sections = arena_array(arena, struct elf_section, count);
  struct fields in = {data, format};
  for (struct elf_section *section = sections; section < sections + count; section++) {
    section->name = next32(&in);
    section->type = next32(&in);
    section->flags = next_word(&in);
    section->addr = next_word(&in);
    section->offset = next_word(&in);
    section->size = next_word(&in);
    section->link = next32(&in);
    section->info = next32(&in);
    section->alignment = next_word(&in);
    section->entry_size = next_word(&in);
  }
  return sections;
}

const struct elf_symbol *elf_decode_symbols(struct arena *arena, struct elf_format format,
                                            const uint8_t *data, size_t count) {
  if (elf_is_native(format))
    return (const struct elf_symbol *)data;
  struct elf_symbol *symbols = arena_array(arena, struct elf_symbol, count);
  struct fields in = {data, format};
  for (struct elf_symbol *symbol = symbols; symbol < symbols + count; symbol++) {
    symbol->name = next32(&in);
    if (!format.is_64_bit) {
      symbol->value = next32(&in);
      symbol->size = next32(&in);
    }
    symbol->info = next8(&in);
    symbol->other = next8(&in);
    symbol->section_index = next16(&in);
    if (format.is_64_bit) {
      symbol->value = next_word(&in);
      symbol->size = next_word(&in);
    }
  }
  return symbols;
}

struct elf_segment elf_decode_segment(struct elf_format format, const uint8_t *data) {
  struct fields in = {data, format};
  struct elf_segment segment = {.type = next32(&in)};
  if (format.is_64_bit)
    segment.flags = next32(&in);
  segment.offset = next_word(&in);
  segment.addr = next_word(&in);
  segment.load_addr = next_word(&in);
  segment.file_size = next_word(&in);
  segment.memory_size = next_word(&in);
  if (!format.is_64_bit)
    segment.flags = next32(&in);
  segment.alignment = next_word(&in);
  return segment;
}

// A CREL header is count << 3 | has addends << 2 | the shift of all offsets.
enum { CREL_COUNT_SHIFT = 3, CREL_HAS_ADDENDS = 4, CREL_OFFSET_SHIFT_MASK = 3 };

bool elf_measure_relocs(struct elf_format format, uint32_t section_type, const uint8_t *data,
                        size_t size, struct elf_reloc_table *table) {
  if (section_type == SHT_CREL) {
    struct reader in = reader_over(data, size, false);
    uint64_t header = reader_uleb128(&in);
    *table = (struct elf_reloc_table){header >> CREL_COUNT_SHIFT, header & CREL_HAS_ADDENDS};
    return !in.failed && table->count <= size;
  }
  unsigned entry_size = elf_reloc_size(format, section_type == SHT_RELA);
  *table = (struct elf_reloc_table){size / entry_size, section_type == SHT_RELA};
  return size % entry_size == 0;
}

// Each entry is a ULEB128 step of the offset, whose low bits say which of the symbol, the type
// and the addend change; their changes follow as SLEB128.
static bool decode_crel(struct elf_format format, struct reader in, struct elf_reloc *out) {
  uint64_t header = reader_uleb128(&in);
  unsigned flag_bits = header & CREL_HAS_ADDENDS ? 3 : 2;
  unsigned word_bits = 8 * elf_word_size(format);
  uint64_t offset = 0, addend = 0;
  uint32_t symbol_index = 0, type = 0;
  for (uint64_t left = header >> CREL_COUNT_SHIFT; left; left--) {
    // The step and its flags can be wider than 64 bits, so the first byte is read apart.
    uint64_t first = reader_number(&in, 1);
    offset += (first & 0x7f) >> flag_bits;
    if (first & 0x80)
      offset += reader_uleb128(&in) << (7 - flag_bits);
    if (first & 1)
      symbol_index += (uint32_t)reader_sleb128(&in);
    if (first & 2)
      type += (uint32_t)reader_sleb128(&in);
    if (first & header & CREL_HAS_ADDENDS)
      addend += (uint64_t)reader_sleb128(&in);
    uint64_t place = bits_of(offset << (header & CREL_OFFSET_SHIFT_MASK), word_bits - 1, 0);
    *out++ = (struct elf_reloc){place, type, symbol_index, sign_extend(addend, word_bits)};
  }
  return !in.failed;
}

bool elf_decode_relocs(struct elf_format format, uint32_t section_type, const uint8_t *data,
                       size_t size, struct elf_reloc *out) {
  if (section_type == SHT_CREL)
    return decode_crel(format, reader_over(data, size, false), out);
  unsigned type_bits = format.is_64_bit ? 32 : 8;
  for (struct fields in = {data, format}; in.at < data + size; out++) {
    out->offset = next_word(&in);
    uint64_t info = next_word(&in);
    out->type = (uint32_t)bits_of(info, type_bits - 1, 0);
    out->symbol_index = (uint32_t)(info >> type_bits);
    out->addend =
        section_type == SHT_RELA ? sign_extend(next_word(&in), 8 * elf_word_size(format)) : 0;
  }
  return true;
}
