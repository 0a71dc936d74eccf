#include "sections/describe.h"

const char *describe_reloc_symbol(const struct env *env, const struct symbol_table *symbols,
                                  uint32_t file_id, uint32_t symbol_index) {
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  const char *name = input_file_symbol_name(file, symbol_index);
  if (elf_symbol_type(&file->symbols[symbol_index]) == STT_SECTION)
    return text_format(env->arena, "section %s", name);
  return text_format(env->arena, "symbol '%s'", symbol_describe_name(env, str_from(name)));
}

const char *describe_reference(const struct env *env, const struct symbol_table *symbols,
                               uint32_t section_id, uint64_t offset) {
  const struct input_file *file = section_file(symbols->sections, section_id);
  const char *place = section_describe_place(env, symbols->sections, section_id, offset);
  for (uint32_t index = 1; index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    if (elf_symbol_type(record) == STT_FUNC && offset - record->value < record->size &&
        input_file_symbol_section(file, index) == symbols->sections->items[section_id].index)
      return text_format(env->arena, "%s in %s", place,
                         symbol_describe_name(env, str_from(input_file_symbol_name(file, index))));
  }
  return place;
}
