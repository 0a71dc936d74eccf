#include "plan/entry.h"

#include "options/options.h"

// A -T script without SECTIONS keeps the default layout here, but GNU ld then has no default ENTRY.
static bool lacks_default_entry(const struct options *options, const struct plan *plan) {
  vec_each (input, &options->input.files)
    if (input->kind == ARGUMENT_SCRIPT && !plan->commands->insertions.count &&
        !plan->commands->overwrites.count)
      return true;
  return plan->commands->replaces_default;
}

bool entry_is_open(const struct env *env, const struct plan *plan, const struct script *script) {
  const struct options *options = env->options;
  if (!lacks_default_entry(options, plan) || plan->policy->reads_lld_scripts || script->entry ||
      options->output.entry || options_is_shared(options) || !options->policy.makes_segments)
    return false;
  // Whoever asks for _start by name means it to be there.
  const text_vec *const lists[] = {&options->symbols.undefined, &options->symbols.required,
                                   &script->extern_symbols, &plan->reads.needed};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (reads_contain(lists[i], USUAL_ENTRY))
      return false;
  return true;
}

// Whether the script begins with a table of addresses under KEEP, or with headers and then one.
static bool begins_with_vectors(const struct matches *matches) {
  const struct section *sections = matches->sections->items;
  uint32_t first = SECTION_NONE;
  for (uint32_t id = SYNTHETIC_COUNT; id < matches->sections->count; id++)
    if (matches->output_ids[id] && section_is_loaded(&sections[id]) && sections[id].reloc_count &&
        (!first || matches->rule_ids[id] < matches->rule_ids[first]))
      first = id;
  return matches->is_kept[first] && !match_is_for_start_up(sections[first].name);
}

// Firmware starts from its vector table. The compiler still links a crt0.o, whose _start would drag
// in much of the C library, and symbols that the script does not define.
void entry_choose_root(const struct env *env, const struct plan *plan,
                       const struct matches *matches, struct symbol_table *symbols) {
  if (!plan->has_open_entry || !env->options->sections.gc_sections)
    return;
  struct symbol *usual = &writable(symbols->items)[symbol_find(symbols, STR(USUAL_ENTRY))];
  struct symbol *last_resort =
      &writable(symbols->items)[symbol_find(symbols, STR(LAST_RESORT_ENTRY))];
  if (symbol_is_defined(usual) && (plan->default_script || !begins_with_vectors(matches)))
    return;
  usual->flags &= ~SYMBOL_IS_ROOT;
  if (symbol_is_defined(last_resort))
    last_resort->flags |= SYMBOL_IS_ROOT;
}

const char *entry_choose_name(const struct plan *plan, const struct symbol_table *symbols,
                              const uint32_t *output_ids, const char *wanted_name) {
  if (!plan->has_open_entry)
    return wanted_name;
  static const char *const candidates[] = {USUAL_ENTRY, LAST_RESORT_ENTRY};
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    const struct symbol *symbol = &symbols->items[symbol_find(symbols, str_from(candidates[i]))];
    if (symbol->kind == SYMBOL_IN_SECTION ? output_ids[symbol->section_id]
                                          : symbol_is_defined(symbol))
      return candidates[i];
  }
  return NULL;
}
