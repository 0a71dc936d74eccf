#include "symbols/common.h"

#include "input/section_table.h"
#include "options/options.h"
#include "target/target.h"

static bool create_section(const struct env *env, const struct input_file *file,
                           struct symbol *symbol, struct section *section) {
  const struct elf_symbol *record = &file->symbols[symbol->index];
  const struct target *target = env->target;
  const char *name =
      target->common_section_name ? target->common_section_name(env->options, record) : NULL;
  if (!name && record->section_index != SHN_COMMON) {
    diag_error(env->diag, "%s: symbol %s has the section index 0x%x, which %s cannot link",
               file->name, input_file_symbol_name(file, symbol->index), record->section_index,
               target->name);
    return false;
  }
  bool is_tls = symbol->type == STT_TLS;
  section->name = is_tls ? ".tcommon" : name ? name : "COMMON";
  section->index = symbol->index;
  section->type = SHT_NOBITS;
  section->flags = SHF_ALLOC | SHF_WRITE | (is_tls ? SHF_TLS : 0);
  if (record->section_index != SHN_COMMON)
    section->flags |= target->large_section_flag;
  section->kind = SECTION_COMMON;
  symbol->type = is_tls ? STT_TLS : STT_OBJECT;
  symbol->value = 0;
  return true;
}

// A common symbol's value is its alignment.
static void widen(const struct env *env, const struct input_file *file, uint32_t index,
                  struct section *section) {
  const struct elf_symbol *record = &file->symbols[index];
  if (record->value > UINT64_C(1) << SECTION_ALIGN_LIMIT_LOG2 ||
      record->size >> SECTION_SIZE_LIMIT_LOG2) {
    input_file_damaged(env, file, "common symbol %s has an impossible size or alignment",
                       input_file_symbol_name(file, index));
    return;
  }
  section->size = max_u64(section->size, record->size);
  section->align_log2 = (uint8_t)max_u64(section->align_log2, log2_ceil(record->value));
}

static void warn_of_loser(const struct env *env, const struct symbol_table *symbols,
                          const struct input_file *file, uint32_t symbol_id) {
  const struct section_table *sections = symbols->sections;
  const struct symbol *winner = &symbols->items[symbol_id];
  bool is_merged = sections->items[winner->section_id].kind == SECTION_COMMON;
  diag_warning(env->diag, "%s: common symbol %s %s in %s; declare one of them extern", file->name,
               symbol_describe(env, symbols, symbol_id),
               is_merged ? "is merged with the one" : "is overridden by the definition",
               sections->inputs.items[winner->file_id]->name);
}

// A partial link passes them on, and a library refers to the program's.
static void leave_unallocated(const struct env *env, struct symbol_table *symbols,
                              struct section_table *sections, uint32_t file_id) {
  const struct file_sections *share = &sections->files[file_id];
  uint32_t first_global = sections->inputs.items[file_id]->first_global;
  for (uint32_t id = share->common_id; id < share->end_id; id++) {
    struct section *section = &sections->items[id];
    if (section->kind != SECTION_COMMON)
      continue;
    struct symbol *symbol =
        &symbols->items[symbols->global_ids[file_id][section->index - first_global]];
    section->kind = SECTION_UNUSED;
    symbol->section_id = SECTION_NONE;
    if (options_is_relocatable(env->options)) {
      symbol->kind = SYMBOL_COMMON;
      symbol->value = id;
    } else {
      symbol->kind = SYMBOL_UNDEFINED;
      symbol->flags |= SYMBOL_IS_REFERENCED | SYMBOL_IS_WANTED;
    }
  }
}

// The winner is the first mention, so its section exists by the time that the others come.
void common_allocate(const struct env *env, struct symbol_table *symbols,
                     struct section_table *sections) {
  for (uint32_t file_id = 1; file_id < sections->inputs.count; file_id++) {
    const struct input_file *file = sections->inputs.items[file_id];
    uint32_t spare_id = sections->files[file_id].common_id;
    for (uint32_t index = file->first_global; spare_id < sections->files[file_id].end_id; index++) {
      if (!input_symbol_is_common(&file->symbols[index]))
        continue;
      uint32_t symbol_id = symbols->global_ids[file_id][index - file->first_global];
      struct symbol *symbol = &symbols->items[symbol_id];
      bool has_won = symbol->file_id == file_id && symbol->index == index;
      if (has_won && create_section(env, file, symbol, &sections->items[spare_id]))
        symbol->section_id = spare_id;
      if (!has_won && env->options->warns_of_commons)
        warn_of_loser(env, symbols, file, symbol_id);
      if (sections->items[symbol->section_id].kind == SECTION_COMMON)
        widen(env, file, index, &sections->items[symbol->section_id]);
      spare_id++;
    }
  }
  for (uint32_t id = 1; !env->options->allocates_commons && id < sections->inputs.count; id++)
    leave_unallocated(env, symbols, sections, id);
}
