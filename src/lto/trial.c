#include "lto/trial.h"

#include "base/atomic.h"
#include "input/added_symbols.h"
#include "input/ir.h"
#include "model/candidate.h"
#include "options/options.h"
#include "symbols/bind.h"
#include "symbols/comdat.h"
#include "symbols/versioned_names.h"
#include "target/target.h"

static const struct input_file *file_at(const struct trial *trial, uint32_t file_id) {
  return trial->resolution->inputs.items[file_id];
}

bool trial_is_in_ir(const struct trial *trial, uint32_t symbol_id) {
  const struct symbol *symbol = &trial->symbols->items[symbol_id];
  return symbol_is_defined(symbol) && ir_is_source_of(file_at(trial, symbol->file_id));
}

static void pin(struct trial *trial, const char *name) {
  writable(trial->is_pinned)[symbol_find(trial->symbols, str_from(name))] = true;
}

// These are uses that the compiler cannot see, and that leave no mark on the symbol.
static void pin_named_symbols(struct trial *trial, const struct symbol_requests *requests) {
  const struct env *env = trial->env;
  pin(trial, env->options->dynamic.init);
  pin(trial, env->options->dynamic.fini);
  if (env->target->relocs.implied_symbol.name)
    pin(trial, env->target->relocs.implied_symbol.name);
  vec_each (name, &requests->possible_references)
    pin(trial, *name);
  vec_each (name, &env->options->symbols.wrap) {
    pin(trial, *name);
    pin(trial, text_format(env->arena, "__wrap_%s", *name));
  }
  if (env->options->exports.undefined_version)
    return;
  vec_each (node, &trial->exports->versions.nodes)
    vec_each (pattern, &node->patterns)
      if (!pattern->is_local)
        pin(trial, pattern->text);
}

static bool is_common(const struct trial *trial, uint32_t symbol_id) {
  const struct elf_symbol *record = symbol_record(trial->symbols, symbol_id);
  return record && input_symbol_is_common(record);
}

static uint64_t alignment_of(const struct trial *trial, uint32_t symbol_id) {
  const struct symbol *symbol = &trial->symbols->items[symbol_id];
  uint64_t section_id = symbol->kind == SYMBOL_COMMON ? symbol->common_id : symbol->section_id;
  return UINT64_C(1) << trial->symbols->sections->items[section_id].align_log2;
}

// A common record's value is its alignment, or zero in GCC's IR, which does not tell it.
static bool is_underaligned(const struct trial *trial, const struct elf_symbol *record,
                            uint32_t symbol_id) {
  return record->value && record->value < alignment_of(trial, symbol_id);
}

// A compiler emits only the common symbol that it is told prevails. So the largest in IR wins, even
// if native code has a larger one: the compiled common symbol then merges with that as usual.
static void choose_common_winners(struct trial *trial) {
  const struct symbol_table *symbols = trial->symbols;
  uint64_t *sizes = memory_alloc_zeroed(symbols->count, sizeof *sizes);
  for (uint32_t file_id = trial->resolution->inputs.count; --file_id;) {
    const struct input_file *file = trial->resolution->inputs.items[file_id];
    if (!ir_is_source_of(file) || !trial->resolution->common_counts[file_id])
      continue;
    for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
      const struct elf_symbol *record = &file->symbols[index];
      uint32_t id = symbol_id_in_file(symbols, file_id, index);
      if (!input_symbol_is_common(record) || !is_common(trial, id) || record->size < sizes[id])
        continue;
      sizes[id] = record->size;
      writable(trial->winner_ids)[id] = file_id;
      // Made local, it would be out of reach of trial_align_commons().
      writable(trial->is_pinned)[id] |= is_underaligned(trial, record, id);
    }
  }
  memory_free(sizes);
}

void trial_align_commons(const struct trial *trial, struct input_file *object) {
  struct elf_symbol *records = NULL;
  for (uint32_t index = object->first_global; index < object->symbol_count; index++) {
    if (!input_symbol_is_common(&object->symbols[index]))
      continue;
    uint32_t id = symbol_find(trial->symbols, str_from(input_file_symbol_name(object, index)));
    if (!is_common(trial, id) || !is_underaligned(trial, &object->symbols[index], id))
      continue;
    records = records ? records : added_symbols_begin(trial->env->arena, object, 0, 0).records;
    records[index].value = alignment_of(trial, id);
  }
}

const struct trial *trial_run(const struct env *env, const struct script *script,
                              struct input_files inputs, const struct symbol_requests *requests) {
  struct resolution *resolution = resolve_names(env, inputs, requests);
  struct section_table *sections =
      diag_failed(env->diag) ? NULL : comdat_select_sections(env, resolution);
  struct symbol_table *symbols = sections ? bind_symbols(env, resolution, sections) : NULL;
  if (diag_failed(env->diag))
    return NULL;
  const struct exports *exports =
      exports_choose(env, script, library_needs_settle(env, script, symbols, sections), symbols);
  if (diag_failed(env->diag))
    return NULL;

  struct trial *trial = arena_new(env->arena, struct trial);
  *trial = (struct trial){env,
                          resolution,
                          symbols,
                          exports,
                          .is_pinned = arena_array(env->arena, uint8_t, symbols->count),
                          .winner_ids = arena_array(env->arena, uint32_t, symbols->count)};
  vec_append(&trial->redirected_names, &env->options->symbols.wrap);
  vec_append(&trial->redirected_names, &requests->redefinitions);
  pin_named_symbols(trial, requests);
  for (uint32_t id = 1; id < symbols->count; id++)
    if (symbol_is_defined(&symbols->items[id]))
      writable(trial->winner_ids)[id] = symbols->items[id].file_id;
  choose_common_winners(trial);
  return trial;
}

const struct trial *trial_pin_all(const struct trial *trial) {
  struct trial *copy = arena_copy(trial->env->arena, trial, 1, sizeof *trial);
  uint32_t count = trial->symbols->count;
  copy->is_pinned = memset(arena_array(trial->env->arena, uint8_t, count), true, count);
  return copy;
}

static void mark_outside_uses(void *context, size_t file_id, unsigned worker UNUSED) {
  struct unit *unit = context;
  const struct input_file *file = file_at(unit->trial, (uint32_t)file_id);
  const uint32_t *ids = unit->trial->resolution->global_ids[file_id];
  if (file->kind != FILE_OBJECT || !ids || unit->has_file[file_id])
    return;
  for (uint32_t i = 0; i < file->symbol_count - file->first_global; i++)
    relaxed_store(&writable(unit->is_needed_outside)[ids[i]], true);
}

struct unit trial_make_unit(const struct trial *trial, const id_vec *file_ids) {
  const struct env *env = trial->env;
  uint32_t file_count = trial->resolution->inputs.count;
  struct unit unit = {trial, arena_array(env->arena, uint8_t, file_count),
                      arena_copy(env->arena, trial->is_pinned, trial->symbols->count, 1)};
  vec_each (id, file_ids)
    writable(unit.has_file)[*id] = true;
  pool_for(env->pool, file_count, mark_outside_uses, &unit);
  return unit;
}

static enum plugin_verdict judge_reference(const struct unit *unit, uint32_t id) {
  const struct symbol *symbol = &unit->trial->symbols->items[id];
  if (symbol->kind <= SYMBOL_UNDEFINED ||
      (unit->trial->resolution->names->names[id].flags & NAME_IS_WRAPPED))
    return VERDICT_UNDEFINED;
  // Code must not assume that an absolute symbol lies within its reach.
  if (symbol->kind != SYMBOL_IN_SECTION)
    return VERDICT_FOUND_AT_RUN_TIME;
  return unit->has_file[unit->trial->winner_ids[id]] ? VERDICT_FOUND_IN_IR
                                                     : VERDICT_FOUND_IN_NATIVE;
}

static enum plugin_verdict judge_definition(const struct unit *unit, uint32_t file_id,
                                            uint32_t id) {
  uint32_t winner_id = unit->trial->winner_ids[id];
  if (winner_id != file_id)
    return unit->has_file[winner_id] ? VERDICT_BEATEN_BY_IR : VERDICT_BEATEN_BY_NATIVE;
  unsigned flags = unit->trial->symbols->items[id].flags;
  bool is_for_library =
      (flags & SYMBOL_IN_LIBRARY) && (flags & (SYMBOL_IS_EXPORTED | SYMBOL_LIBRARY_REFERS));
  // LLVM assumes that no other module derives from a class unless its vtable has this verdict.
  if ((flags & SYMBOL_IS_EXPORTED) && file_at(unit->trial, file_id)->source == SOURCE_LLVM_IR &&
      !(flags & SYMBOL_IS_ROOT) && text_after(symbol_name(unit->trial->symbols, id).data, "_ZTV"))
    return VERDICT_PREVAILS_EXPORTED;
  if (unit->is_needed_outside[id] || (flags & (SYMBOL_IS_ROOT | SYMBOL_HAS_OWN_VERSION)) ||
      is_for_library || !unit->trial->env->options->policy.binds_symbols)
    return VERDICT_PREVAILS;
  return flags & SYMBOL_IS_EXPORTED ? VERDICT_PREVAILS_EXPORTED : VERDICT_PREVAILS_IN_IR;
}

bool trial_judge(const void *context, uint32_t file_id, struct plugin_symbol *symbols,
                 size_t count) {
  const struct unit *unit = context;
  if (!trial_links(unit->trial, file_id))
    return false;
  byte_vec scratch = {0};
  for (struct plugin_symbol *symbol = symbols; symbol < symbols + count; symbol++) {
    const char *at = strstr(symbol->name, "@@");
    struct str name = str_from(symbol->name);
    uint32_t id = at ? versioned_names_find(unit->trial->symbols, symbol_name_without_version(name),
                                            at + 2, &scratch)
                     : symbol_find(unit->trial->symbols, name);
    symbol->verdict = plugin_symbol_is_reference(symbol) ? judge_reference(unit, id)
                                                         : judge_definition(unit, file_id, id);
  }
  vec_free(&scratch);
  return true;
}
