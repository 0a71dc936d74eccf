// The symbols that the linker provides under every script.
#include "options/options.h"
#include "plan/match.h"
#include "target/target.h"

static void provide(const struct env *env, struct plan *plan, struct symbol_table *symbols,
                    struct plan_symbol symbol) {
  struct linker_definition definition = {.kind = SYMBOL_ASSIGNED,
                                         .type = symbol.role == ROLE_TLS_BASE ? STT_TLS : 0,
                                         .is_hidden = symbol.is_hidden,
                                         .is_provided = true};
  struct plan_symbol *own = plan_edit_symbol(plan, symbol.name);
  if (own && own->symbol_id)
    return;
  symbol.overridden = symbols->items[symbol_find(symbols, str_from(symbol.name))];
  symbol.symbol_id = symbol_define(env, symbols, str_from(symbol.name), definition);
  if (!symbol.symbol_id)
    return;
  // Unless an option says otherwise, each module must see the bounds of its own sections.
  bool is_bound = symbol.role == ROLE_SECTION_START || symbol.role == ROLE_SECTION_END;
  if (symbols->items[symbol.symbol_id].visibility == STV_DEFAULT)
    writable(symbols->items)[symbol.symbol_id].visibility =
        is_bound ? env->options->symbols.start_stop_visibility : STV_PROTECTED;
  if (own)
    *own = symbol;
  else
    plan_add_symbol(plan, symbol);
}

// If a library exports a bound of the same name, dlsym() must not find that in place of this one.
static void provide_named_bound(const struct env *env, struct plan *plan,
                                struct symbol_table *symbols, struct plan_symbol bound) {
  if (symbols->items[symbol_find(symbols, str_from(bound.name))].kind == SYMBOL_IMPORTED)
    symbol_note_library_reference(env, symbols, str_from(bound.name));
  provide(env, plan, symbols, bound);
}

// Whether a script names the output section, or an input has a section for it.
static bool is_wanted(const struct plan *plan, const struct matches *matches, uint32_t output_id) {
  if (plan->outputs.items[output_id].origin != ORIGIN_ORPHAN)
    return true;
  for (uint32_t id = SYNTHETIC_COUNT; id < matches->sections->count; id++)
    if (matches->output_ids[id] == output_id)
      return true;
  return false;
}

// Small-data relocations are relative to a base symbol, though they do not name it. It goes where
// the script puts the area's initialised sections, or else its zeroed ones.
static void provide_small_base(const struct env *env, struct plan *plan,
                               const struct matches *matches, struct symbol_table *symbols,
                               const char *name, enum synthetic_id area_id) {
  struct plan_symbol base = {.name = name,
                             .role = ROLE_SMALL_DATA,
                             .output_id = matches->output_ids[area_id],
                             .area_id = area_id,
                             .is_hidden = true};
  if (!base.output_id)
    base.output_id = plan_find_output(plan, matches->sections->items[area_id].name);
  uint32_t zeros_id = plan_find_output(plan, area_id == SYNTHETIC_SMALL_DATA ? ".sbss" : ".sbss2");
  if (zeros_id && (!base.output_id || !is_wanted(plan, matches, base.output_id)))
    base.output_id = zeros_id;
  if (!base.output_id)
    base.role = ROLE_FILE_HEADER; // crt1.o may refer to it even with no small data.
  else if (!env->target->small_data.is_optional || env->options->machine.relax_gp == CHOICE_YES)
    symbol_add_reference(env, symbols, str_from(base.name));
  provide(env, plan, symbols, base);
}

static void provide_bounds(const struct env *env, struct plan *plan, struct symbol_table *symbols,
                           const char *stem, uint32_t output_id) {
  struct plan_symbol bound = {.name = text_format(env->arena, "__%s_start", stem),
                              .role = output_id ? ROLE_SECTION_START : ROLE_FILE_HEADER,
                              .output_id = output_id,
                              .is_hidden = true};
  provide(env, plan, symbols, bound);
  bound.name = text_format(env->arena, "__%s_end", stem);
  bound.role = output_id ? ROLE_SECTION_END : ROLE_FILE_HEADER;
  provide(env, plan, symbols, bound);
}

// The output section that has the pieces of the index, under whatever name. 0 if there is none.
static uint32_t find_unwind_index(const struct unwind_index_abi *abi,
                                  const struct matches *matches) {
  for (uint32_t id = SYNTHETIC_COUNT; id < matches->sections->count; id++)
    if (matches->sections->items[id].type == abi->section_type && matches->output_ids[id])
      return matches->output_ids[id];
  return 0;
}

// Scripts written for lld need not define __init_array_start and its like. C libraries refer to
// these symbols weakly, so without them no constructor would run.
static void provide_start_up_bounds(const struct env *env, struct plan *plan,
                                    const struct matches *matches, struct symbol_table *symbols) {
  static const char *const arrays[] = {".preinit_array", ".init_array", ".fini_array"};
  for (size_t i = 0; i < COUNT_OF(arrays); i++)
    provide_bounds(env, plan, symbols, arrays[i] + 1, plan_find_output(plan, arrays[i]));
  if (!options_is_pic(env->options))
    provide_bounds(env, plan, symbols, env->target->has_addends ? "rela_iplt" : "rel_iplt",
                   matches->output_ids[SYNTHETIC_IFUNC_RELOCS]);
  const struct unwind_index_abi *index = env->target->sections.unwind_index;
  if (index)
    provide_bounds(env, plan, symbols, index->bounds_stem, find_unwind_index(index, matches));
}

void plan_define_builtins(const struct env *env, struct plan *plan, const struct matches *matches,
                          struct symbol_table *symbols) {
  if (!env->options->policy.defines_symbols && !env->options->symbols.partial_bounds)
    return;
  for (uint32_t id = 1; id < plan->outputs.count; id++) {
    const char *name = plan->outputs.items[id].syntax->name;
    if (!text_is_identifier(name) || plan_find_output(plan, name) != id)
      continue;
    struct plan_symbol bound = {.name = text_format(env->arena, "__start_%s", name),
                                .role = ROLE_SECTION_START,
                                .output_id = id};
    provide_named_bound(env, plan, symbols, bound);
    bound.name = text_format(env->arena, "__stop_%s", name);
    bound.role = ROLE_SECTION_END;
    provide_named_bound(env, plan, symbols, bound);
  }
  if (!env->options->policy.defines_symbols)
    return;
  static const struct plan_symbol fixed[] = {
      {.name = "__ehdr_start", .role = ROLE_FILE_HEADER, .is_hidden = true},
      {.name = "__executable_start", .role = ROLE_FILE_HEADER, .is_hidden = true},
      {.name = "__dso_handle", .role = ROLE_FILE_HEADER, .is_hidden = true},
      {.name = "_TLS_MODULE_BASE_", .role = ROLE_TLS_BASE, .is_hidden = true},
  };
  for (size_t i = 0; i < COUNT_OF(fixed); i++)
    provide(env, plan, symbols, fixed[i]);
  const struct small_data_abi *small = &env->target->small_data;
  if (small->symbol)
    provide_small_base(env, plan, matches, symbols, small->symbol, SYNTHETIC_SMALL_DATA);
  if (small->constants_symbol)
    provide_small_base(env, plan, matches, symbols, small->constants_symbol,
                       SYNTHETIC_SMALL_CONSTANTS);
  if (plan->policy->reads_lld_scripts)
    provide_start_up_bounds(env, plan, matches, symbols);
}

static void withdraw(struct plan_symbol *bound, struct symbol *symbol) {
  struct symbol reference = bound->overridden;
  reference.kind = SYMBOL_UNDEFINED;
  reference.flags = symbol->flags & ~SYMBOL_IS_EXPORTED;
  reference.visibility = symbol->visibility;
  *symbol = reference;
  bound->symbol_id = SYMBOL_NONE;
}

// An undefined symbol is better than __start_NAME == __stop_NAME, which would let a program run on
// without a table that it needs.
bool plan_withdraw_bounds(const struct env *env, struct plan *plan, const struct matches *matches,
                          const uint8_t *is_live, struct symbol_table *symbols) {
  if (!env->options->sections.gc_sections || !env->options->sections.start_stop_gc ||
      diag_failed(env->diag))
    return false;
  bool *has_members = arena_array(env->arena, bool, plan->outputs.count);
  for (uint32_t id = 0; id < matches->sections->count; id++)
    has_members[matches->output_ids[id]] |= is_live[id] || id < SYNTHETIC_COUNT;
  bool has_withdrawn = false;
  vec_each (bound, &plan->symbols) {
    bool is_bound = bound->role == ROLE_SECTION_START || bound->role == ROLE_SECTION_END;
    if (!is_bound || !bound->symbol_id || has_members[bound->output_id] ||
        plan->outputs.items[bound->output_id].origin != ORIGIN_ORPHAN)
      continue;
    withdraw(bound, &writable(symbols->items)[bound->symbol_id]);
    has_withdrawn = true;
  }
  return has_withdrawn;
}
