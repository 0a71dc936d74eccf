#include "input/made_object.h"

#include <ctype.h>

#include "target/target.h"

enum { STACK_NOTE_INDEX = 1, DATA_INDEX };

#define DATA_NAME "\0.data"

static void set_sections(const struct env *env, struct input_file *file, uint32_t count) {
  const struct elf_section sections[] = {
      [STACK_NOTE_INDEX] = {.name = sizeof DATA_NAME, .type = SHT_PROGBITS},
      [DATA_INDEX] = {.name = 1,
                      .type = SHT_PROGBITS,
                      .flags = SHF_ALLOC | SHF_WRITE,
                      .size = file->size,
                      .alignment = 1},
  };
  file->kind = FILE_OBJECT;
  file->sections = arena_copy(env->arena, sections, count, sizeof *sections);
  file->section_count = count;
  file->section_names = STR(DATA_NAME "\0.note.GNU-stack\0");
  file->extended_indices = NULL;
  file->first_global = 1;
  file->is_lazy = false;
}

void made_object_of_bytes(const struct env *env, struct input_file *file) {
  const struct {
    const char *suffix;
    uint16_t section_index;
    uint64_t value;
  } bounds[] = {
      {"start", DATA_INDEX, 0}, {"end", DATA_INDEX, file->size}, {"size", SHN_ABS, file->size}};
  struct elf_symbol *symbols = arena_array(env->arena, struct elf_symbol, 1 + COUNT_OF(bounds));
  size_t longest_size = sizeof "_binary__start" + strlen(file->path);
  char *names = arena_array(env->arena, char, 1 + COUNT_OF(bounds) * longest_size);
  char *out = names + 1;
  for (size_t i = 0; i < COUNT_OF(bounds); i++, out++) {
    symbols[1 + i] = (struct elf_symbol){.name = (uint32_t)(out - names),
                                         .info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                                         .section_index = bounds[i].section_index,
                                         .value = bounds[i].value};
    for (snprintf(out, longest_size, "_binary_%s_%s", file->path, bounds[i].suffix); *out; out++)
      if (!isalnum((unsigned char)*out))
        *out = '_';
  }
  set_sections(env, file, DATA_INDEX + 1);
  file->header = (struct elf_header){.type = ET_REL, .machine = env->target->machine};
  file->format = env->target->format;
  file->symbols = symbols;
  file->symbol_count = 1 + COUNT_OF(bounds);
  file->symbol_names = (struct str){names, (size_t)(out - names)};
}

// TLS and indirect functions have no one address, and a versioned name is a library's.
static bool has_fixed_address(const struct input_file *file, uint32_t index) {
  const struct elf_symbol *symbol = &file->symbols[index];
  return symbol->section_index != SHN_UNDEF && !input_symbol_is_common(symbol) &&
         elf_symbol_type(symbol) != STT_TLS && elf_symbol_type(symbol) != STT_GNU_IFUNC &&
         !strchr(input_file_symbol_name(file, index), '@');
}

bool made_object_of_symbols(const struct env *env, struct input_file *file) {
  if (!input_file_open_symbols(env, file))
    return false;
  struct elf_symbol *symbols = arena_array(env->arena, struct elf_symbol, file->symbol_count);
  uint32_t count = 1;
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    if (!has_fixed_address(file, index))
      continue;
    struct elf_symbol *symbol = &symbols[count++];
    *symbol = file->symbols[index];
    symbol->section_index = SHN_ABS;
    uint32_t section_index = input_file_symbol_section(file, index);
    if (file->header.type == ET_REL && section_index < file->section_count)
      symbol->value += file->sections[section_index].addr;
  }
  set_sections(env, file, STACK_NOTE_INDEX + 1);
  file->symbols = symbols;
  file->symbol_count = count;
  return true;
}
