#include "input/annotations.h"

#include "elf/decode.h"

static bool read_table(const struct input_file *file, const struct elf_section *header,
                       const uint8_t *data, id_vec *symbol_indices) {
  struct elf_reloc_table table;
  if (!elf_measure_relocs(file->format, header->type, data, header->size, &table))
    return false;
  struct elf_reloc *relocs = memory_alloc(table.count, sizeof *relocs);
  bool is_sound = elf_decode_relocs(file->format, header->type, data, header->size, relocs);
  for (size_t i = 0; is_sound && i < table.count; i++) {
    is_sound = relocs[i].symbol_index < file->symbol_count;
    vec_push(symbol_indices, relocs[i].symbol_index);
  }
  memory_free(relocs);
  return is_sound;
}

bool annotations_read(const struct env *env, const struct input_file *file, uint32_t section_type,
                      id_vec *symbol_indices) {
  for (uint32_t index = 1; index < file->section_count; index++) {
    const struct elf_section *header = &file->sections[index];
    if ((header->type != SHT_RELA && header->type != SHT_REL && header->type != SHT_CREL) ||
        header->info >= file->section_count || file->sections[header->info].type != section_type)
      continue;
    const uint8_t *data = input_file_contents(env, file, index);
    if (!data)
      return false;
    if (!read_table(file, header, data, symbol_indices))
      return input_file_damaged(env, file, "the relocations of %s name no list of symbols",
                                input_file_section_name(file, header->info));
  }
  return true;
}
