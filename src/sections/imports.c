#include "sections/imports.h"

#include "options/options.h"

static bool lies_in_code(const struct input_file *library, uint32_t symbol_index) {
  uint32_t index = input_file_symbol_section(library, symbol_index);
  return index < library->section_count && (library->sections[index].flags & SHF_EXECINSTR);
}

const char *imports_why_immovable(const struct env *env, const struct input_file *library,
                                  uint32_t symbol_index) {
  const struct elf_symbol *record = &library->symbols[symbol_index];
  unsigned type = elf_symbol_type(record);
  bool is_protected = elf_symbol_visibility(record) == STV_PROTECTED;
  if (type == STT_FUNC || type == STT_GNU_IFUNC)
    return is_protected && !env->options->ignores_function_address_equality
               ? "would give a protected function a second address, which its library would not "
                 "use; recompile with -fPIC"
               : NULL;
  if (is_protected && !env->options->ignores_data_address_equality)
    return "needs a copy relocation, but its library would go on using the protected original; "
           "recompile with -fPIC";
  if (record->section_index == SHN_ABS)
    return "needs a copy relocation, but the symbol is absolute and has nothing to copy; recompile "
           "with -fPIC";
  if (type == STT_NOTYPE && lies_in_code(library, symbol_index))
    return "needs a copy relocation or a PLT entry, but its library does not say whether it is "
           "data or code; recompile with -fPIC, or give it a .type there";
  if (!record->size)
    return "needs a copy relocation, but its library does not say how much to copy; recompile with "
           "-fPIC, or give it a .size there";
  return NULL;
}
