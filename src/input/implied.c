#include "input/implied.h"

#include "elf/decode.h"
#include "target/target.h"

static bool implies_symbol(const struct target *target, const struct elf_reloc *reloc) {
  for (size_t i = 0; i < target->implied_symbol.type_count; i++)
    if (reloc->type == target->implied_symbol.types[i])
      return true;
  return false;
}

// Damage is passed over here, and reported if the section is linked.
static bool section_implies_symbol(const struct target *target, const struct input_file *file,
                                   const struct elf_section *header, elf_reloc_vec *scratch) {
  if ((header->type != SHT_RELA && header->type != SHT_REL && header->type != SHT_CREL) ||
      header->info >= file->section_count || !(file->sections[header->info].flags & SHF_ALLOC) ||
      !range_fits(header->offset, header->size, file->size))
    return false;
  const uint8_t *data = file->data + header->offset;
  struct elf_reloc_table table;
  if (!elf_measure_relocs(file->format, header->type, data, header->size, &table) ||
      !elf_decode_relocs(file->format, header->type, data, header->size,
                         vec_reserve(scratch, table.count)))
    return false;
  for (size_t i = 0; i < table.count; i++)
    if (implies_symbol(target, &scratch->items[i]))
      return true;
  return false;
}

static void append_reference(struct arena *arena, struct input_file *file, const char *name) {
  struct str old = file->symbol_names;
  size_t name_size = strlen(name) + 1;
  char *names = arena_array(arena, char, old.size + name_size);
  if (old.size)
    memcpy(names, old.data, old.size);
  memcpy(names + old.size, name, name_size);
  file->symbol_names = (struct str){names, old.size + name_size};

  struct elf_symbol *symbols = arena_array(arena, struct elf_symbol, file->symbol_count + 1);
  memcpy(symbols, file->symbols, file->symbol_count * sizeof *symbols);
  file->symbols = symbols;
  file->implied_index = file->symbol_count++;
  symbols[file->implied_index] = (struct elf_symbol){.name = (uint32_t)old.size,
                                                     .info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE)};
}

void implied_symbol_add(const struct env *env, struct input_file *file) {
  elf_reloc_vec scratch = {0};
  for (uint32_t index = 1; index < file->section_count && !file->implied_index; index++)
    if (section_implies_symbol(env->target, file, &file->sections[index], &scratch))
      append_reference(env->arena, file, env->target->implied_symbol.name);
  vec_free(&scratch);
}

void implied_symbol_redirect(const struct env *env, const struct input_file *file,
                             struct elf_reloc *relocs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (implies_symbol(env->target, &relocs[i]))
      relocs[i].symbol_index = file->implied_index;
}
