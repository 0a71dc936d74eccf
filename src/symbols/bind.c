#include "symbols/bind.h"

#include "base/atomic.h"
#include "base/dense_array.h"
#include "model/candidate.h"
#include "options/options.h"
#include "symbols/common.h"
#include "symbols/duplicates.h"
#include "symbols/versioned_names.h"
#include "target/target.h"

enum { SYMBOLS_PER_TASK = 4096 };

struct binding {
  const struct env *env;
  const struct resolution *resolution;
  struct name *names; // The resolution's.
  struct symbol_table *table;
  bool has_rechecks; // Set by any thread, read after the phase.
  bool is_second_round;
};

static uint32_t section_id_of(const struct binding *binding, uint32_t file_id, uint32_t index) {
  const struct input_file *file = binding->resolution->inputs.items[file_id];
  uint32_t section_index = input_file_symbol_section(file, index);
  if (LIKELY(section_index && section_index < file->section_count))
    return binding->table->sections->objects[file_id].ids[section_index];
  input_file_damaged(binding->env, file, "symbol %s is in an unknown section",
                     input_file_symbol_name(file, index));
  return SECTION_NONE;
}

// False if the definition lies in a section that was discarded.
static bool bind_to_object(const struct binding *binding, const struct elf_symbol *record,
                           struct symbol *symbol) {
  symbol->value = record->value;
  symbol->definition_marks = record->other & ~3U;
  symbol->binding = (uint8_t)elf_symbol_binding(record);
  if (symbol->binding == STB_GNU_UNIQUE && binding->env->options->symbols.no_gnu_unique)
    symbol->binding = STB_GLOBAL;
  symbol->kind = record->section_index == SHN_ABS ? SYMBOL_ABSOLUTE : SYMBOL_IN_SECTION;
  if (record->section_index == SHN_ABS || input_symbol_is_common(record))
    return true;
  symbol->section_id = section_id_of(binding, symbol->file_id, symbol->index);
  return symbol->section_id != SECTION_NONE;
}

static bool bind_symbol(const struct binding *binding, const struct name *name,
                        struct symbol *symbol) {
  enum candidate_rank rank = candidate_rank(name->best_candidate);
  *symbol = (struct symbol){
      .file_id = candidate_file_id(name->best_candidate),
      .index = candidate_symbol_index(name->best_candidate),
      .flags = (uint16_t)name->flags,
      .version = VER_NDX_GLOBAL,
      .kind = SYMBOL_UNDEFINED,
      .binding = name->flags & SYMBOL_IS_WANTED ? STB_GLOBAL : STB_WEAK,
      .visibility = (uint8_t)name_flags_visibility(name->flags),
      .processor_marks =
          name->flags & NAME_HAS_PROCESSOR_MARK ? binding->env->target->plt.variant_call_flag : 0,
  };
  if (rank < RANK_SHARED || (symbol->flags & SYMBOL_IS_REFERENCED)) {
    symbol->flags |= SYMBOL_IN_OBJECT;
  } else if ((symbol->flags & SYMBOL_IS_ROOT) && !binding->env->options->policy.binds_symbols) {
    // -r passes a name from -u on as a reference, which extracts its member in the final link.
    symbol->flags |= SYMBOL_IN_OBJECT;
    symbol->binding = STB_GLOBAL;
  }
  if (symbol->file_id == 0)
    return true;

  const struct input_file *file = binding->resolution->inputs.items[symbol->file_id];
  const struct elf_symbol *record = &file->symbols[symbol->index];
  symbol->type = (uint8_t)elf_symbol_type(record);
  if (rank == RANK_SHARED && symbol->visibility == STV_DEFAULT)
    symbol->kind = SYMBOL_IMPORTED;
  return rank >= RANK_SHARED || bind_to_object(binding, record, symbol);
}

// Ids were given out file by file, so this walks the winners' records nearly in order.
static void bind_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  struct binding *binding = context;
  for (size_t id = begin; id < end; id++) {
    struct name *name = &binding->names[id];
    if (!name->data || name->best_candidate == UINT64_MAX)
      continue;
    if (!bind_symbol(binding, name, &writable(binding->table->items)[id]))
      name->flags |= NAME_NEEDS_RECHECK;
    if (name->flags & NAME_NEEDS_RECHECK) {
      name->best_candidate = UINT64_MAX;
      relaxed_store(&binding->has_rechecks, true);
    }
  }
}

// Two records at one place are one definition, as are equal absolute values.
static bool are_same_definition(struct input_files inputs, uint64_t a, uint64_t b) {
  const struct input_file *a_file = inputs.items[candidate_file_id(a)];
  const struct input_file *b_file = inputs.items[candidate_file_id(b)];
  const struct elf_symbol *a_record = &a_file->symbols[candidate_symbol_index(a)];
  const struct elf_symbol *b_record = &b_file->symbols[candidate_symbol_index(b)];
  if (a_record->value != b_record->value || a_record->section_index != b_record->section_index)
    return false;
  return a_record->section_index == SHN_ABS ||
         (a_file == b_file && input_file_symbol_section(a_file, candidate_symbol_index(a)) ==
                                  input_file_symbol_section(b_file, candidate_symbol_index(b)));
}

static void check_duplicate(const struct binding *binding, struct name *name, uint64_t candidate) {
  if (candidate_rank(candidate) != RANK_STRONG ||
      candidate_rank(name->best_candidate) != RANK_STRONG ||
      are_same_definition(binding->resolution->inputs, name->best_candidate, candidate))
    return;
  // A program and the file that --just-symbols names have many names in common.
  const struct input_file *const *files = binding->resolution->inputs.items;
  if (files[candidate_file_id(candidate)]->source == SOURCE_SYMBOLS ||
      files[candidate_file_id(name->best_candidate)]->source == SOURCE_SYMBOLS)
    return;
  duplicates_report(binding->env, binding->table->sections, name_text(name), name->best_candidate,
                    candidate);
}

// The first round picks the best definition of each name that needs a recheck, and counts one in a
// discarded COMDAT group as a reference. The second reports the duplicates of the best.
static void recheck_file(void *context, size_t number, unsigned worker UNUSED) {
  const struct binding *binding = context;
  uint32_t file_id = (uint32_t)number;
  const struct input_file *file = binding->resolution->inputs.items[file_id];
  const uint32_t *ids = binding->resolution->global_ids[file_id];
  for (uint32_t index = file->first_global; ids && index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    struct name *name = &binding->names[ids[index - file->first_global]];
    if (record->section_index == SHN_UNDEF || !(relaxed_load(&name->flags) & NAME_NEEDS_RECHECK))
      continue;
    struct symbol trial = {.file_id = file_id, .index = index};
    enum candidate_rank rank = file->kind == FILE_SHARED                 ? RANK_SHARED
                               : bind_to_object(binding, record, &trial) ? candidate_rank_of(record)
                                                                         : RANK_UNDEFINED;
    if (binding->is_second_round) {
      check_duplicate(binding, name, candidate_make(rank, file_id, index));
      continue;
    }
    relaxed_min(&name->best_candidate, candidate_make(rank, file_id, index));
    if (rank == RANK_UNDEFINED)
      relaxed_or(&name->flags, SYMBOL_IS_REFERENCED | SYMBOL_IS_WANTED);
  }
}

static void bind_rechecked(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct binding *binding = context;
  for (size_t id = begin; id < end; id++) {
    struct name *name = &binding->names[id];
    struct symbol *symbol = &writable(binding->table->items)[id];
    if (!(name->flags & NAME_NEEDS_RECHECK))
      continue;
    if (name->flags & NAME_IS_ASSIGNED)
      name->best_candidate = candidate_make(RANK_LINKER, 0, symbol->index);
    bind_symbol(binding, name, symbol);
  }
}

// Resolution ran before the COMDAT groups were chosen. So it runs again for each name that has two
// strong definitions, or whose winner lies in a discarded section.
static void recheck_names(struct binding *binding) {
  struct pool *pool = binding->env->pool;
  pool_for(pool, binding->resolution->inputs.count, recheck_file, binding);
  binding->is_second_round = true;
  if (!binding->env->options->symbols.muldefs)
    pool_for(pool, binding->resolution->inputs.count, recheck_file, binding);
  pool_for_ranges(pool, binding->table->count, SYMBOLS_PER_TASK, bind_rechecked, binding);
}

struct symbol_table *bind_symbols(const struct env *env, struct resolution *resolution,
                                  struct section_table *sections) {
  struct symbol_table *table = arena_new(env->arena, struct symbol_table);
  *table = (struct symbol_table){
      .count = resolution->names->count,
      .capacity = resolution->names->count + resolution->names->count / 8 + 1024,
      .names = resolution->names,
      .global_ids = resolution->global_ids,
      .internal_count = resolution->request_count,
      .sections = sections,
  };
  table->items = dense_array(env, struct symbol, table->capacity);
  struct binding binding = {env, resolution, resolution_edit_names(resolution), .table = table};
  pool_for_ranges(env->pool, table->count, SYMBOLS_PER_TASK, bind_range, &binding);
  if (binding.has_rechecks && !diag_failed(env->diag))
    recheck_names(&binding);
  if (diag_failed(env->diag))
    return table;
  versioned_names_bind(env, resolution, table);
  common_allocate(env, table, sections);
  return table;
}
