#include "symbols/common.h"

#include <inttypes.h>

#include "base/atomic.h"
#include "input/ir.h"
#include "input/section_table.h"
#include "input/shared_library.h"
#include "options/options.h"
#include "symbols/gnu_commons.h"
#include "target/target.h"

// One object's record of a common symbol.
struct common {
  uint32_t file_id, index;
  uint32_t symbol_id;
  uint32_t spare_id; // The section that it gets if it is the owner.
};

typedef VEC(struct common) common_vec;

struct allocation {
  const struct env *env;
  struct symbol_table *symbols;
  struct section_table *sections;
  uint8_t *is_settled; // By symbol id: no further library can give it a value.
};

static const struct input_file *file_at(const struct allocation *allocation, uint32_t file_id) {
  return allocation->sections->inputs.items[file_id];
}

static const struct elf_symbol *record_of(const struct allocation *allocation,
                                          const struct common *common) {
  return &file_at(allocation, common->file_id)->symbols[common->index];
}

// Whether no other kind of definition has taken its place.
static bool is_common(const struct symbol_table *symbols, uint32_t id) {
  const struct elf_symbol *record = symbol_record(symbols, id);
  return record && symbol_is_defined(&symbols->items[id]) && input_symbol_is_common(record);
}

// A common symbol's value is its alignment.
static common_vec list_commons(const struct allocation *allocation) {
  const struct section_table *sections = allocation->sections;
  common_vec commons = {0};
  for (uint32_t file_id = 1; file_id < sections->inputs.count; file_id++) {
    const struct input_file *file = file_at(allocation, file_id);
    uint32_t spare_id = sections->objects[file_id].common_id;
    for (uint32_t index = file->first_global; spare_id < sections->objects[file_id].end_id;
         index++) {
      const struct elf_symbol *record = &file->symbols[index];
      if (!input_symbol_is_common(record))
        continue;
      uint32_t symbol_id = symbol_id_in_file(allocation->symbols, file_id, index);
      if (record->value > UINT64_C(1) << SECTION_ALIGN_LIMIT_LOG2 ||
          record->size >> SECTION_SIZE_LIMIT_LOG2)
        input_file_damaged(allocation->env, file,
                           "common symbol %s has an impossible size or alignment",
                           input_file_symbol_name(file, index));
      else
        vec_push(&commons, (struct common){file_id, index, symbol_id, spare_id});
      spare_id++;
    }
  }
  return commons;
}

// SHN_COMMON beats a large-model common: code that expects it in .bss could not reach .lbss.
static bool is_better_owner(const struct target *target, const struct elf_symbol *record,
                            const struct elf_symbol *owner) {
  if (target->sections.large_flag && record->section_index != owner->section_index)
    return record->section_index == SHN_COMMON;
  return record->size > owner->size;
}

static void choose_owner(const struct allocation *allocation, const struct common *common) {
  if (!is_common(allocation->symbols, common->symbol_id))
    return;
  struct symbol *symbol = &writable(allocation->symbols->items)[common->symbol_id];
  const struct elf_symbol *record = record_of(allocation, common);
  if ((elf_symbol_type(record) == STT_TLS) != (symbol->type == STT_TLS))
    diag_error(allocation->env->diag,
               "common symbol %s is thread-local in only one of %s and %s; declare it the same way "
               "in every file",
               symbol_describe(allocation->env, allocation->symbols, common->symbol_id),
               file_at(allocation, symbol->file_id)->name,
               file_at(allocation, common->file_id)->name);
  if (is_better_owner(allocation->env->target, record,
                      symbol_record(allocation->symbols, common->symbol_id))) {
    symbol->file_id = common->file_id;
    symbol->index = common->index;
  }
}

static void create_section(const struct allocation *allocation, const struct common *common) {
  const struct env *env = allocation->env;
  const struct input_file *file = file_at(allocation, common->file_id);
  const struct elf_symbol *record = record_of(allocation, common);
  const struct target *target = env->target;
  const char *name =
      target->sections.common_name ? target->sections.common_name(env->options, record) : NULL;
  if (!name && record->section_index != SHN_COMMON) {
    diag_error(env->diag, "%s: symbol %s has the section index 0x%x, which %s cannot link",
               file->name, input_file_symbol_name(file, common->index), record->section_index,
               target->name);
    return;
  }
  struct symbol *symbol = &writable(allocation->symbols->items)[common->symbol_id];
  struct section *section = &writable(allocation->sections->items)[common->spare_id];
  bool is_tls = symbol->type == STT_TLS;
  section->name = is_tls ? ".tcommon" : name ? name : "COMMON";
  section->symbol_index = common->index;
  section->type = SHT_NOBITS;
  section->flags = SHF_ALLOC | SHF_WRITE | (is_tls ? SHF_TLS : 0);
  if (record->section_index != SHN_COMMON)
    section->flags |= target->sections.large_flag;
  section->kind = SECTION_COMMON;
  symbol->type = is_tls ? STT_TLS : STT_OBJECT;
  symbol->value = 0;
  symbol->section_id = common->spare_id;
}

static void widen(struct section *section, uint64_t size, unsigned align_log2) {
  section->size = max_u64(section->size, size);
  section->align_log2 = (uint8_t)max_u64(section->align_log2, align_log2);
}

// The code that declared the common symbol may write all of it. Builds make warnings fatal, so
// this one comes only where GNU ld has it: for a later definition.
static void check_fit(const struct allocation *allocation, const struct common *common) {
  const struct env *env = allocation->env;
  const struct symbol *winner = &allocation->symbols->items[common->symbol_id];
  const struct elf_symbol *definition = symbol_record(allocation->symbols, common->symbol_id);
  uint64_t size = record_of(allocation, common)->size;
  if (definition && definition->size && definition->size < size &&
      winner->file_id > common->file_id && env->options->policy.gives_gnu_warnings)
    diag_warning(env->diag,
                 "%s: common symbol %s has %" PRIu64
                 " bytes, but its definition in %s only %" PRIu64
                 "; declare it the same way in every file",
                 file_at(allocation, common->file_id)->name,
                 symbol_describe(env, allocation->symbols, common->symbol_id), size,
                 file_at(allocation, winner->file_id)->name, definition->size);
}

// The code that declared the common symbol may use instructions that need its alignment.
static void check_alignment(const struct allocation *allocation, const struct common *common) {
  const struct env *env = allocation->env;
  const struct symbol *winner = &allocation->symbols->items[common->symbol_id];
  const struct input_file *file = file_at(allocation, winner->file_id);
  if (winner->kind != SYMBOL_IN_SECTION || ir_is_source_of(file) ||
      !env->options->policy.gives_gnu_warnings)
    return;
  uint64_t bits = winner->value | UINT64_C(1)
                                      << allocation->sections->items[winner->section_id].align_log2;
  uint64_t alignment = bits & -bits, wanted = record_of(allocation, common)->value;
  if (alignment < wanted)
    diag_warning(env->diag,
                 "%s: common symbol %s is aligned to %" PRIu64
                 " bytes, but its definition in %s only to %" PRIu64
                 "; declare it the same way in every file",
                 file_at(allocation, common->file_id)->name,
                 symbol_describe(env, allocation->symbols, common->symbol_id), wanted, file->name,
                 alignment);
}

static void merge_common(const struct allocation *allocation, const struct common *common) {
  const struct env *env = allocation->env;
  const struct symbol *winner = &allocation->symbols->items[common->symbol_id];
  const struct elf_symbol *record = record_of(allocation, common);
  struct section *section = &writable(allocation->sections->items)[winner->section_id];
  bool is_merged = section->kind == SECTION_COMMON;
  if (env->run->warn_common && winner->section_id != common->spare_id)
    diag_warning(env->diag, "%s: common symbol %s %s in %s; declare one of them extern",
                 file_at(allocation, common->file_id)->name,
                 symbol_describe(env, allocation->symbols, common->symbol_id),
                 is_merged ? "is merged with the one" : "is overridden by the definition",
                 file_at(allocation, winner->file_id)->name);
  if (is_merged) {
    widen(section, record->size, log2_ceil(record->value));
  } else {
    check_fit(allocation, common);
    check_alignment(allocation, common);
  }
}

static bool is_variable_like(const struct elf_symbol *record, const struct symbol *symbol) {
  unsigned type = elf_symbol_type(record);
  return record->section_index != SHN_UNDEF && type != STT_FUNC && type != STT_GNU_IFUNC &&
         (type == STT_TLS) == (symbol->type == STT_TLS);
}

static bool meets_a_reference(const struct symbol_table *symbols, uint32_t library_id) {
  const struct input_file *library = symbols->sections->inputs.items[library_id];
  for (uint32_t index = library->first_global; index < library->symbol_count; index++) {
    const struct symbol *symbol = &symbols->items[symbol_id_in_file(symbols, library_id, index)];
    if (symbol->kind == SYMBOL_IMPORTED && symbol->file_id == library_id &&
        (symbol->flags & SYMBOL_IS_WANTED))
      return true;
  }
  return false;
}

// An object's weak definition already keeps the name from the libraries, even if a common symbol
// then overrides the weak definition.
static void settle_weak_names(const struct allocation *allocation) {
  const struct symbol_table *symbols = allocation->symbols;
  for (uint32_t file_id = 1; file_id < allocation->sections->inputs.count; file_id++) {
    const struct input_file *file = file_at(allocation, file_id);
    if (file->kind != FILE_OBJECT || !symbols->global_ids[file_id])
      continue;
    for (uint32_t index = file->first_global; index < file->symbol_count; index++)
      if (file->symbols[index].section_index != SHN_UNDEF &&
          !input_symbol_is_common(&file->symbols[index]))
        allocation->is_settled[symbol_id_in_file(symbols, file_id, index)] = true;
  }
}

// Builds make warnings fatal, so this one comes only where GNU ld has it: for a later library that
// states a size.
static void report_lost_value(const struct allocation *allocation, uint32_t id, uint32_t library_id,
                              const struct elf_symbol *record) {
  const struct env *env = allocation->env;
  uint32_t file_id = allocation->symbols->items[id].file_id;
  if (record->size && library_id > file_id)
    diag_warning(env->diag,
                 "%s: common symbol %s is larger than the variable in %s, so it does not get that "
                 "one's initial value; declare it the same way in every file",
                 file_at(allocation, file_id)->name, symbol_describe(env, allocation->symbols, id),
                 file_at(allocation, library_id)->name);
}

// Turns commons into references to a library's initialised variables. As in GNU ld, a common symbol
// alone does not make an earlier --as-needed library needed. lld never yields, and programs for
// Android could not copy the variable.
static void yield_to_library(const struct allocation *allocation, uint32_t library_id) {
  const struct input_file *library = file_at(allocation, library_id);
  bool is_needed = !library->is_as_needed || meets_a_reference(allocation->symbols, library_id);
  for (uint32_t index = library->first_global; index < library->symbol_count; index++) {
    const struct elf_symbol *record = &library->symbols[index];
    uint32_t id = symbol_id_in_file(allocation->symbols, library_id, index);
    struct symbol *symbol = &writable(allocation->symbols->items)[id];
    if (record->section_index == SHN_UNDEF || !is_common(allocation->symbols, id) ||
        (!is_needed && library_id < symbol->file_id))
      continue;
    // The loader would copy the first library's variable.
    bool is_first = relaxed_claim(&allocation->is_settled[id]);
    if (!is_first || symbol->visibility != STV_DEFAULT || !is_variable_like(record, symbol) ||
        !shared_library_gives_value(library, index))
      continue;
    if (record->size < symbol_record(allocation->symbols, id)->size) {
      report_lost_value(allocation, id, library_id, record);
      continue;
    }
    symbol_import(allocation->symbols, id, library_id, index);
    symbol->value = 0;
    symbol->binding = STB_GLOBAL;
    symbol->flags |= SYMBOL_IS_REFERENCED | SYMBOL_IS_WANTED;
  }
}

// Returns whether it is a common symbol whose storage the library will use.
static bool make_room(const struct env *env, struct section_table *sections,
                      const struct symbol *symbol, const struct input_file *library,
                      uint32_t index) {
  const struct elf_symbol *record = &library->symbols[index];
  struct section *section = &writable(sections->items)[symbol->section_id];
  if (section->kind != SECTION_COMMON || symbol_is_hidden(symbol) ||
      !is_variable_like(record, symbol))
    return false;
  if (record->size >> SECTION_SIZE_LIMIT_LOG2)
    return input_file_damaged(env, library, "symbol %s has an impossible size",
                              input_file_symbol_name(library, index));
  widen(section, record->size, shared_library_align_log2(library, index));
  return true;
}

void common_fit_indirect_library(const struct env *env, const struct symbol_table *symbols,
                                 struct section_table *sections, const struct input_file *library) {
  for (uint32_t index = library->first_global;
       symbols->has_commons && index < library->symbol_count; index++) {
    uint32_t id = symbol_find(symbols, str_from(input_file_symbol_name(library, index)));
    const struct symbol *symbol = &symbols->items[id];
    if (make_room(env, sections, symbol, library, index) &&
        shared_library_gives_value(library, index) && !(symbol->flags & SYMBOL_IN_LIBRARY))
      diag_error(env->diag,
                 "%s: common symbol %s would hide the initial value that it has in %s; add that "
                 "library to the link, or make the variable static",
                 sections->inputs.items[symbol->file_id]->name, symbol_describe(env, symbols, id),
                 library->name);
  }
}

// -r passes commons on. In a library that does not allocate them, they become references.
static void leave_unallocated(const struct env *env, struct symbol_table *symbols,
                              struct section_table *sections, const common_vec *commons) {
  vec_each (common, commons) {
    uint32_t id = common->spare_id;
    struct section *section = &writable(sections->items)[id];
    if (section->kind != SECTION_COMMON)
      continue;
    struct symbol *symbol = &writable(symbols->items)[common->symbol_id];
    section->kind = SECTION_UNUSED;
    symbol->section_id = SECTION_NONE;
    if (!env->options->policy.binds_symbols) {
      symbol->kind = SYMBOL_COMMON;
      symbol->common_id = id;
    } else {
      symbol->kind = SYMBOL_UNDEFINED;
      symbol->flags |= SYMBOL_IS_REFERENCED | SYMBOL_IS_WANTED;
    }
  }
}

void common_allocate(const struct env *env, struct symbol_table *symbols,
                     struct section_table *sections) {
  struct allocation allocation = {env, symbols, sections, NULL};
  common_vec commons = list_commons(&allocation);
  if (!commons.count)
    return;
  symbols->has_commons = true;
  allocation.is_settled = arena_array(env->arena, uint8_t, symbols->count);
  bool meets_library = false;
  vec_each (common, &commons) {
    choose_owner(&allocation, common);
    meets_library |= is_common(symbols, common->symbol_id) &&
                     (symbols->items[common->symbol_id].flags & SYMBOL_IN_LIBRARY);
  }
  if (meets_library)
    settle_weak_names(&allocation);
  for (uint32_t id = 1; env->options->policy.yields_to_libraries && id < sections->inputs.count;
       id++)
    if (sections->inputs.items[id]->kind == FILE_SHARED)
      yield_to_library(&allocation, id);
  vec_each (common, &commons) {
    const struct symbol *symbol = &symbols->items[common->symbol_id];
    if (symbol->file_id == common->file_id && symbol->index == common->index)
      create_section(&allocation, common);
  }
  vec_each (common, &commons)
    merge_common(&allocation, common);
  for (uint32_t id = 1; id < sections->inputs.count; id++) {
    const struct input_file *file = sections->inputs.items[id];
    for (uint32_t i = file->first_global; file->kind == FILE_SHARED && i < file->symbol_count; i++)
      make_room(env, sections, &symbols->items[symbol_id_in_file(symbols, id, i)], file, i);
  }
  if (!env->options->policy.allocates_commons)
    leave_unallocated(env, symbols, sections, &commons);
  else if (env->options->policy.makes_gnu_image)
    gnu_commons_join(env, symbols, sections);
  vec_free(&commons);
}
