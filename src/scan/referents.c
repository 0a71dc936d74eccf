#include "scan/referents.h"

#include "base/atomic.h"
#include "model/shrunk.h"
#include "scan/imports.h"

enum { SYMBOLS_PER_TASK = 8192 };

enum symbol_class referents_class_if_tolerated(const struct symbol *symbol) {
  if (!(symbol->flags & SYMBOL_IS_PREEMPTIBLE))
    return CLASS_NULL;
  if (symbol->binding == STB_WEAK)
    return CLASS_OPTIONAL;
  return symbol->type == STT_TLS ? CLASS_TLS_IMPORTED : CLASS_TOLERATED;
}

static enum symbol_class class_of_undefined(const struct env *env, const struct symbol *symbol) {
  if (symbol->flags & SYMBOL_IS_FILE_LOCAL)
    return CLASS_DISCARDED;
  bool is_tolerated =
      env->options->symbols.in_objects == REPORT_IGNORE || (symbol->flags & SYMBOL_MAY_BE_MISSING);
  bool is_error =
      symbol->binding != STB_WEAK && (symbol->visibility != STV_DEFAULT || !is_tolerated);
  return is_error ? CLASS_UNDEFINED : referents_class_if_tolerated(symbol);
}

// A function is neither thread-local nor large, which saves reading its section header.
static enum symbol_class class_in_section(const struct referents *referents,
                                          const struct symbol *symbol) {
  if (symbol->type == STT_FUNC)
    return CLASS_LOCAL;
  const struct section *section = &referents->symbols->sections->items[symbol->section_id];
  if (section->flags & SHF_TLS)
    return CLASS_TLS_LOCAL;
  if (section->flags & referents->env->target->sections.large_flag)
    return CLASS_FAR;
  if (symbol->type != STT_SECTION || !section->size)
    return referents_may_be_odd(referents->env->target, section, symbol) ? CLASS_FAR : CLASS_LOCAL;
  bool is_cut_up = section->kind == SECTION_MERGEABLE || section->kind == SECTION_EH_FRAME ||
                   section_may_shrink(referents->env, section);
  return is_cut_up ? CLASS_PIECEWISE : CLASS_LOCAL;
}

static enum symbol_class class_of_import(const struct referents *referents,
                                         const struct symbol *symbol) {
  if (symbol->type == STT_TLS)
    return CLASS_TLS_IMPORTED;
  const struct input_file *library = referents->symbols->sections->inputs.items[symbol->file_id];
  if (imports_why_immovable(referents->env, library, symbol->index))
    return CLASS_IMPORTED_IMMOVABLE;
  return symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC ? CLASS_IMPORTED_FUNCTION
                                                                   : CLASS_IMPORTED_DATA;
}

static enum symbol_class class_of(const struct referents *referents, const struct symbol *symbol) {
  if (symbol->kind <= SYMBOL_UNDEFINED)
    return class_of_undefined(referents->env, symbol);
  if (symbol->section_id >= SYNTHETIC_COUNT && !referents->output_ids[symbol->section_id])
    return CLASS_DISCARDED;
  if (symbol->kind == SYMBOL_IMPORTED)
    return class_of_import(referents, symbol);
  bool is_preemptible = symbol->flags & SYMBOL_IS_PREEMPTIBLE;
  if (symbol->type == STT_TLS)
    return is_preemptible ? CLASS_TLS_PREEMPTIBLE : CLASS_TLS_LOCAL;
  if (is_preemptible)
    return CLASS_PREEMPTIBLE;
  if (symbol->type == STT_GNU_IFUNC)
    return CLASS_IFUNC;
  switch (symbol->kind) {
  case SYMBOL_ABSOLUTE:
    return symbol->file_id && symbol->index ? CLASS_ABSOLUTE : CLASS_ASSIGNED_ABSOLUTE;
  case SYMBOL_ASSIGNED_ABSOLUTE:
    return CLASS_ASSIGNED_ABSOLUTE;
  case SYMBOL_ASSIGNED:
    return CLASS_FAR;
  default:
    return class_in_section(referents, symbol);
  }
}

static uint32_t referent_of(const struct referents *referents, const struct symbol *symbol) {
  enum symbol_class class = class_of(referents, symbol);
  bool keeps_nothing = class == CLASS_DISCARDED || symbol->section_id < SYNTHETIC_COUNT;
  return referent_make(keeps_nothing ? SECTION_NONE : symbol->section_id, class);
}

static void classify_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  struct referents *referents = context;
  for (size_t id = begin; id < end; id++) {
    const struct symbol *symbol = &referents->symbols->items[id];
    referents->globals[id] = referent_of(referents, symbol);
    if (UNLIKELY(symbol->type == STT_GNU_IFUNC) && (symbol->flags & SYMBOL_IS_EXPORTED))
      relaxed_store(&referents->has_exported_ifuncs, true);
    if (UNLIKELY(symbol->kind == SYMBOL_ABSOLUTE) && symbol->value > INT32_MAX)
      relaxed_store(&referents->has_high_absolutes, true);
  }
}

struct referents referents_of_globals(const struct env *env, const struct symbol_table *symbols,
                                      const uint32_t *output_ids) {
  struct referents referents = {
      env, symbols, output_ids, arena_array(env->arena, uint32_t, symbols->count), false, false};
  pool_for_ranges(env->pool, symbols->count, SYMBOLS_PER_TASK, classify_range, &referents);
  return referents;
}

struct file_referents {
  const struct referents *referents;
  uint32_t file_id;
  uint32_t *out;
};

// Where code shrinks, an object has long runs of labels that differ only in their offsets.
static bool is_like_previous(const struct elf_symbol *record) {
  return record->section_index == record[-1].section_index && record->info == record[-1].info &&
         record->section_index != SHN_UNDEF && record->section_index < SHN_LORESERVE;
}

static void classify_file_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct file_referents *own = context;
  const struct referents *referents = own->referents;
  const struct symbol_table *symbols = referents->symbols;
  uint32_t file_id = own->file_id, *out = own->out;
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  bool offsets_matter = referents->env->target->got.bypass_align_log2;
  for (uint32_t index = (uint32_t)begin; index < min_u64(end, file->first_global); index++) {
    if (index > max_u64(begin, 1) && !offsets_matter && is_like_previous(&file->symbols[index])) {
      out[index] = out[index - 1];
      continue;
    }
    if (UNLIKELY(input_file_symbol_section(file, index) >= file->section_count))
      input_file_damaged(referents->env, file, "local symbol %u is in an unknown section", index);
    struct symbol local = symbol_of_local(symbols->sections, file_id, index);
    out[index] = referent_of(referents, &local);
  }
  const uint32_t *ids = symbols->global_ids[file_id];
  for (uint32_t index = (uint32_t)max_u64(begin, file->first_global); index < end; index++) {
    uint32_t id = ids[index - file->first_global];
    out[index] = referents->globals[id];
    // A weak reference is no error even if another file has a strong one, which may be in dead
    // code.
    const struct elf_symbol *record = &file->symbols[index];
    if (UNLIKELY(referent_class(out[index]) == CLASS_UNDEFINED) &&
        elf_symbol_binding(record) == STB_WEAK && record->section_index == SHN_UNDEF)
      out[index] = referent_make(SECTION_NONE, referents_class_if_tolerated(&symbols->items[id]));
  }
}

void referents_of_file(const struct referents *referents, uint32_t file_id, uint32_t *out) {
  pool_for_ranges(
      referents->env->pool, referents->symbols->sections->inputs.items[file_id]->symbol_count,
      SYMBOLS_PER_TASK, classify_file_range, &(struct file_referents){referents, file_id, out});
}
