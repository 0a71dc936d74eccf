// Which symbols the plan asks of the inputs, and which it defines.
#include "options/options.h"
#include "plan/entry.h"
#include "plan/feeds.h"

static void note_assignment(void *plan, const struct assignment *assignment,
                            const struct plan_symbol *visited, bool is_in_section UNUSED) {
  struct plan_symbol *symbol = plan_edit_symbol(plan, visited->name);
  symbol->is_hidden |= assignment->is_hidden && !assignment->is_provided;
  if (symbol->assignment)
    return;
  if (assignment->is_provided) {
    symbol->provision = symbol->provision ? symbol->provision : assignment;
    return;
  }
  struct reads reads = reads_of(plan, assignment->value);
  symbol->assignment = assignment;
  symbol->reads_itself =
      reads_contain(&reads.needed, symbol->name) || reads_contain(&reads.guarded, symbol->name);
  reads_free(&reads);
}

void plan_list_assignments(struct plan *plan) {
  vec_each (symbol, &plan->symbols)
    *symbol = (struct plan_symbol){.name = symbol->name};
  plan_visit_assignments(plan, note_assignment, plan);
}

static void request_for_provision(const struct plan *plan, const struct plan_symbol *symbol,
                                  struct symbol_requests *requests) {
  struct reads reads = reads_of(plan, symbol->provision->value);
  vec_each (name, &reads.needed)
    vec_push(&requests->provisions, (struct provision){symbol->name, *name});
  vec_append(&requests->possible_references, &reads.needed);
  vec_append(&requests->possible_references, &reads.tested);
  reads_free(&reads);
}

// "x += 1" needs a definition of x like any other reference.
static bool needs_itself(const struct plan *plan, const struct plan_symbol *symbol) {
  struct reads reads = reads_of(plan, symbol->assignment->value);
  bool needs = reads_contain(&reads.needed, symbol->name);
  reads_free(&reads);
  return needs;
}

void plan_request_symbols(const struct plan *plan, struct symbol_requests *requests) {
  requests->positions = plan->reads.positions;
  vec_append(&requests->references, &plan->reads.needed);
  vec_append(&requests->possible_references, &plan->reads.tested);
  vec_each (symbol, &plan->symbols)
    if (symbol->provision)
      request_for_provision(plan, symbol, requests);
  struct str_map inspected = {0};
  vec_each (name, &plan->reads.tested)
    str_map_add(&inspected, str_from(*name), 0);
  vec_each (symbol, &plan->symbols) {
    if (!symbol->assignment)
      continue;
    bool is_inspected = symbol->provision || str_map_find(&inspected, str_from(symbol->name));
    if (is_inspected || symbol->reads_itself)
      vec_push(&requests->redefinitions, symbol->name);
    if (needs_itself(plan, symbol))
      continue;
    text_vec *list = is_inspected ? &requests->open_definitions : &requests->definitions;
    vec_push(list, symbol->name);
  }
  str_map_free(&inspected);
  if (plan->has_open_entry)
    vec_push(&requests->possible_references, LAST_RESORT_ENTRY);
}

static bool has_untyped_symbol(struct input_files libraries, const char *name) {
  for (uint32_t i = 0; i < libraries.count; i++) {
    const struct input_file *library = libraries.items[i];
    for (uint32_t index = library->first_global; index < library->symbol_count; index++)
      if (elf_symbol_type(&library->symbols[index]) == STT_NOTYPE &&
          text_equal(input_file_symbol_name(library, index), name))
        return true;
  }
  return false;
}

// Whether a PROVIDE takes effect although no object leaves its symbol undefined.
static bool is_provided_anyway(const struct options *options, const struct plan *plan,
                               const struct symbol_table *table, const struct plan_symbol *symbol) {
  // A user's PROVIDE overrides a shared library's definition. The default script's bounds of the
  // image, such as _end, override those from --just-symbols, and a library's own, which expect to
  // be interposed. A library's variable named `end` is no bound: it has a symbol type.
  if (!plan_is_in_default_script(plan, symbol->provision->value->place))
    return symbol->overridden.kind == SYMBOL_IMPORTED;
  if (table->sections->inputs.items[symbol->overridden.file_id]->source == SOURCE_SYMBOLS)
    return true;
  if (symbol->overridden.kind != SYMBOL_IMPORTED || symbol->overridden.type != STT_NOTYPE)
    return false;
  // A library exports all that it defines, so it takes no bound from one that --as-needed dropped.
  return !options_is_shared(options) || !options->policy.exports_gnu_symbols ||
         has_untyped_symbol(table->needed_libraries, symbol->name);
}

// Until plan_infer_symbols(), the symbol is absolute.
static void define(const struct env *env, struct symbol_table *table, struct plan_symbol *symbol,
                   bool only_if_wanted) {
  struct linker_definition definition = {
      .kind = SYMBOL_ASSIGNED_ABSOLUTE,
      .is_hidden = symbol->assignment ? symbol->is_hidden : symbol->provision->is_hidden,
      .is_provided = only_if_wanted};
  symbol->symbol_id = symbol_define(env, table, str_from(symbol->name), definition);
}

static const struct symbol *find(const struct symbol_table *table, const char *name) {
  return &table->items[symbol_find(table, str_from(name))];
}

// A PROVIDE of __start_NAME or __stop_NAME replaces the linker's own definition, so it gets the
// same visibility: another module must not interpose it.
static void protect_provided_bounds(const struct env *env, const struct plan *plan,
                                    struct symbol_table *table) {
  vec_each (own, &plan->symbols)
    if (own->symbol_id && !own->assignment &&
        (text_after(own->name, "__start_") || text_after(own->name, "__stop_")))
      symbol_restrict_visibility(&writable(table->items)[own->symbol_id],
                                 env->options->symbols.start_stop_visibility);
}

// Returns whether the symbol's PROVIDE takes effect, going by the references known so far.
static bool try_to_define(const struct env *env, const struct plan *plan,
                          struct symbol_table *table, struct plan_symbol *symbol) {
  symbol->overridden = *find(table, symbol->name);
  if (!symbol->assignment) {
    if (symbol->provision)
      define(env, table, symbol, !is_provided_anyway(env->options, plan, table, symbol));
    return symbol->symbol_id;
  }
  define(env, table, symbol, false);
  bool is_wanted = symbol->overridden.flags & (SYMBOL_IS_REFERENCED | SYMBOL_IS_ROOT);
  // A PROVIDE is ignored if a plain assignment follows it. Otherwise a stack could be sized by one
  // value while its symbol ends with another. The exceptions are "x += 1", which needs the provided
  // value, and scripts for lld, which runs both.
  bool is_replaced = !symbol->reads_itself && !plan->policy->reads_lld_scripts;
  if (!is_wanted || is_replaced || symbol_is_defined(&symbol->overridden))
    symbol->provision = NULL;
  return symbol->provision;
}

static void keep_if_defined(struct symbol_table *table, const char *name) {
  struct symbol *symbol = &writable(table->items)[symbol_find(table, str_from(name))];
  if (symbol_is_defined(symbol))
    symbol->flags |= SYMBOL_IS_ROOT;
}

// A PROVIDE that takes effect refers to the symbols that it reads, which may activate others.
static void define_script_symbols(const struct env *env, struct plan *plan,
                                  struct symbol_table *table) {
  text_vec pending = {0};
  vec_each (first, &plan->symbols) {
    for (vec_push(&pending, first->name); pending.count;) {
      struct plan_symbol *symbol = plan_edit_symbol(plan, pending.items[--pending.count]);
      if (!symbol || symbol->symbol_id || !try_to_define(env, plan, table, symbol))
        continue;
      struct reads reads = reads_of(plan, symbol->provision->value);
      vec_each (name, &reads.needed)
        symbol_add_reference(env, table, str_from(*name));
      vec_each (name, &reads.guarded)
        keep_if_defined(table, *name);
      vec_append(&pending, &reads.needed);
      reads_free(&reads);
    }
  }
  vec_free(&pending);
}

// What an expression may read must survive --gc-sections.
static void keep_reads(const struct plan *plan, struct matches *matches,
                       struct symbol_table *table) {
  vec_each (name, &plan->reads.guarded)
    keep_if_defined(table, *name);
  vec_each (symbol, &plan->symbols)
    if (symbol->reads_itself && symbol->overridden.kind == SYMBOL_IN_SECTION)
      writable(matches->is_kept)[symbol->overridden.section_id] = true;
}

// As with GNU ld, a program defines _edata, __bss_start and _end under --export-dynamic, for
// modules that it loads later. It also defines those that an indirectly needed library has, to
// interpose them.
static void refer_to_data_bounds(const struct env *env, const struct plan *plan,
                                 struct symbol_table *table) {
  const struct options *options = env->options;
  if (!plan->default_script || !options->policy.exports_gnu_symbols || options_is_shared(options) ||
      !options->policy.defines_symbols)
    return;
  static const char *const names[] = {"_edata", "__bss_start", "_end"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (options->exports.all || has_untyped_symbol(table->indirect_libraries, names[i]))
      symbol_add_reference(env, table, str_from(names[i]));
}

void plan_define_symbols(const struct env *env, struct plan *plan, struct matches *matches,
                         struct symbol_table *symbols) {
  refer_to_data_bounds(env, plan, symbols);
  // ONLY_IF_RO and ONLY_IF_RW may have ruled out some assignments by now.
  plan_list_assignments(plan);
  define_script_symbols(env, plan, symbols);
  if (options_is_shared(env->options) && plan->policy->exports_gnu_symbols)
    protect_provided_bounds(env, plan, symbols);
  keep_reads(plan, matches, symbols);
  feeds_find(env, plan, symbols);
}

// lld sees a --defsym wherever it stands, unless a script has assigned the name before it.
static bool is_defined_by_option(const struct plan *plan, const struct plan_symbol *own) {
  return plan->policy->reads_lld_scripts && own->assignment && !own->reads_itself &&
         text_equal(own->assignment->value->place.source->path, SCRIPT_DEFSYM_PATH);
}

bool plan_starts_defined(const struct plan *plan, const struct symbol_table *symbols,
                         const char *name) {
  const struct plan_symbol *own = plan_find_symbol(plan, name);
  if (own && own->symbol_id && own->role == ROLE_SCRIPT)
    return symbol_is_defined(&own->overridden) || is_defined_by_option(plan, own);
  const struct symbol *symbol = find(symbols, name);
  return symbol_is_defined(symbol) ||
         (symbol->kind == SYMBOL_IMPORTED && !plan->policy->reads_lld_scripts);
}
