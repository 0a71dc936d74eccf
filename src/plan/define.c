// The symbols that the plan reads and defines. Relocations are planned before there are any
// addresses, so whether a symbol moves with the image is worked out here, from the form of its
// expression.
#include "options/options.h"
#include "plan/plan.h"
#include "target/target.h"

static void add_reads(const struct expr *expr, text_vec *names) {
  if (!expr)
    return;
  if (expr->kind == EXPR_SYMBOL)
    vec_push(names, expr->name);
  for (size_t i = 0; i < COUNT_OF(expr->operands); i++)
    add_reads(expr->operands[i], names);
}

static void add_reads_of_steps(const step_vec *steps, text_vec *names) {
  vec_each (step, steps) {
    const struct statement *statement = step->statement;
    if (step->kind == STATEMENT_ASSIGNMENT && !statement->assignment.is_provided)
      add_reads(statement->assignment.value, names);
    else if (step->kind == STATEMENT_ASSERT)
      add_reads(statement->assertion, names);
    else if (step->kind == STATEMENT_DATA)
      add_reads(statement->data.value, names);
    else if (step->kind == STATEMENT_FILL)
      add_reads(statement->fill->value, names);
  }
}

void plan_request_symbols(const struct plan *plan, struct symbol_requests *requests) {
  text_vec *names = &requests->references;
  add_reads_of_steps(&plan->steps, names);
  for (size_t id = 1; id < plan->outputs.count; id++) {
    const struct output_description *syntax = plan->outputs.items[id].syntax;
    add_reads(syntax->address, names);
    add_reads(syntax->load_address, names);
    add_reads(syntax->alignment, names);
    add_reads(syntax->subalignment, names);
    add_reads(syntax->fill ? syntax->fill->value : NULL, names);
    add_reads_of_steps(&plan->outputs.items[id].steps, names);
  }
  vec_each (region, &plan->commands->regions) {
    add_reads(region->origin, names);
    add_reads(region->length, names);
  }
  vec_each (segment, &plan->commands->segments) {
    add_reads(segment->type, names);
    add_reads(segment->load_address, names);
    add_reads(segment->flags, names);
  }
  vec_each (symbol, &plan->symbols)
    if (symbol->assignment->is_provided)
      add_reads(symbol->assignment->value, &requests->possible_references);
    else
      vec_push(&requests->definitions, symbol->name);
}

// Returns whether the symbol is now the plan's. It is absolute until shown to move.
static bool define(const struct env *env, const struct plan *plan, struct symbol_table *table,
                   struct plan_symbol *symbol) {
  uint32_t old_id = symbol_find(table, str_from(symbol->name));
  if (old_id)
    symbol->overridden = table->items[old_id];
  // The bounds of this image, such as _end, must not come from --just-symbols.
  bool is_borrowed_bound =
      table->sections->inputs.items[symbol->overridden.file_id]->source == SOURCE_SYMBOLS &&
      symbol->assignment->value->place.source->text.data == plan->default_script;
  struct linker_definition definition = {.kind = SYMBOL_ASSIGNED_ABSOLUTE,
                                         .is_hidden = symbol->is_hidden,
                                         .is_provided =
                                             symbol->assignment->is_provided && !is_borrowed_bound};
  symbol->symbol_id = symbol_define(env, table, str_from(symbol->name), definition);
  return symbol->symbol_id;
}

// A script may describe a section twice, with ONLY_IF_RO and ONLY_IF_RW, and provide a symbol in
// both. The description that is used gives the value.
static void prefer_enabled_provisions(const struct plan *plan) {
  vec_each (output, &plan->outputs) {
    if (output->is_disabled || output->syntax->constraint == ALWAYS)
      continue;
    vec_each (step, &output->steps) {
      if (step->kind != STATEMENT_ASSIGNMENT || !step->statement->assignment.is_provided)
        continue;
      struct plan_symbol *symbol = plan_find_symbol(plan, step->statement->assignment.name);
      if (symbol->assignment->is_provided)
        symbol->assignment = &step->statement->assignment;
    }
  }
}

// A PROVIDE that is wanted makes the symbols that it reads wanted in turn.
static void define_script_symbols(const struct env *env, struct plan *plan,
                                  struct symbol_table *table) {
  text_vec pending = {0};
  vec_each (first, &plan->symbols) {
    for (vec_push(&pending, first->name); pending.count;) {
      struct plan_symbol *symbol = plan_find_symbol(plan, pending.items[--pending.count]);
      if (!symbol || symbol->symbol_id || !define(env, plan, table, symbol))
        continue;
      if (symbol->overridden.kind == SYMBOL_IN_SECTION &&
          (symbol->overridden.flags & SYMBOL_IS_ROOT))
        plan->is_kept[symbol->overridden.section_id] = true;
      size_t read_start = pending.count;
      if (symbol->assignment->is_provided)
        add_reads(symbol->assignment->value, &pending);
      for (size_t i = read_start; i < pending.count; i++)
        symbol_mention(env, table, str_from(pending.items[i]));
    }
  }
  vec_free(&pending);
}

// The symbol that `symbol` is merely another name for, or NULL.
static const struct symbol *alias_target(const struct symbol_table *table,
                                         const struct plan_symbol *symbol) {
  const struct expr *value = symbol->assignment->value;
  if (!symbol->symbol_id || symbol->assignment_count > 1 || value->kind != EXPR_SYMBOL)
    return NULL;
  uint32_t id = symbol_find(table, str_from(value->name));
  return id && table->items[id].kind == SYMBOL_IN_SECTION ? &table->items[id] : NULL;
}

// An alias lies in its target's input section, so that it works whatever the type: TLS or IFUNC.
static void bind_aliases(const struct plan *plan, struct symbol_table *table) {
  vec_each (symbol, &plan->symbols) {
    const struct symbol *target = alias_target(table, symbol);
    if (!target)
      continue;
    struct symbol *alias = &table->items[symbol->symbol_id];
    alias->kind = SYMBOL_IN_SECTION;
    alias->section_id = target->section_id;
    alias->value = target->value;
    alias->type = target->type;
  }
}

enum motion { MOTION_NUMBER, MOTION_FIXED_ADDRESS, MOTION_WITH_IMAGE };

struct inference {
  const struct plan *plan;
  struct symbol_table *table;
  bool is_in_section;
  bool has_changed;
};

static enum motion motion_of_symbol(const struct inference *inference, const char *name) {
  const struct plan_symbol *own = plan_find_symbol(inference->plan, name);
  if (own && own->overridden.kind == SYMBOL_IN_SECTION &&
      own->assignment->value->kind != EXPR_NUMBER)
    return MOTION_WITH_IMAGE;
  uint32_t id = symbol_find(inference->table, str_from(name));
  enum symbol_kind kind = id ? inference->table->items[id].kind : SYMBOL_UNDEFINED;
  // The linker's other symbols, such as _GLOBAL_OFFSET_TABLE_, may be yet to be defined.
  bool is_coming = kind <= SYMBOL_UNDEFINED && name[0] == '_';
  return kind == SYMBOL_IN_SECTION || kind == SYMBOL_ASSIGNED || is_coming ? MOTION_WITH_IMAGE
                                                                           : MOTION_NUMBER;
}

static enum motion motion_of(const struct inference *inference, const struct expr *expr);

static enum motion motion_of_arithmetic(const struct inference *inference,
                                        const struct expr *expr) {
  enum motion left = motion_of(inference, expr->operands[0]);
  enum motion right = motion_of(inference, expr->operands[1]);
  if (left && right)
    return expr->kind == EXPR_ADD ? max_u64(left, right) : MOTION_NUMBER;
  bool keeps_place = expr->kind == EXPR_ADD || expr->kind == EXPR_AND || expr->kind == EXPR_OR ||
                     (expr->kind == EXPR_SUBTRACT && left);
  enum motion motion = max_u64(left, right);
  return keeps_place || inference->is_in_section ? motion : MOTION_NUMBER;
}

static enum motion motion_of(const struct inference *inference, const struct expr *expr) {
  switch (expr->kind) {
  case EXPR_SYMBOL:
    return motion_of_symbol(inference, expr->name);
  case EXPR_DOT:
  case EXPR_ADDR:
  case EXPR_ALIGN_DOT:
  case EXPR_SEGMENT_START:
  case EXPR_DATA_SEGMENT_ALIGN:
  case EXPR_DATA_SEGMENT_RELRO_END:
  case EXPR_DATA_SEGMENT_END:
    return MOTION_WITH_IMAGE;
  case EXPR_ABSOLUTE:
  case EXPR_LOADADDR:
  case EXPR_ORIGIN:
    return MOTION_FIXED_ADDRESS;
  case EXPR_CONDITION:
    return max_u64(motion_of(inference, expr->operands[1]),
                   motion_of(inference, expr->operands[2]));
  case EXPR_ALIGN:
  case EXPR_MAX:
  case EXPR_MIN:
    return max_u64(motion_of(inference, expr->operands[0]),
                   motion_of(inference, expr->operands[1]));
  default:
    return expr_is_arithmetic(expr) ? motion_of_arithmetic(inference, expr) : MOTION_NUMBER;
  }
}

static void infer_motions(struct inference *inference, const step_vec *steps, bool is_in_section) {
  vec_each (step, steps) {
    if (step->kind == STATEMENT_OUTPUT && !inference->plan->outputs.items[step->id].is_disabled)
      infer_motions(inference, &inference->plan->outputs.items[step->id].steps, true);
    if (step->kind != STATEMENT_ASSIGNMENT || !step->statement->assignment.name)
      continue;
    const struct assignment *assignment = &step->statement->assignment;
    const struct plan_symbol *own = plan_find_symbol(inference->plan, assignment->name);
    struct symbol *symbol = &inference->table->items[own->symbol_id];
    if (!plan_assignment_applies(own, assignment) || symbol->kind != SYMBOL_ASSIGNED_ABSOLUTE)
      continue;
    inference->is_in_section = is_in_section;
    enum motion motion = motion_of(inference, assignment->value);
    // Inside an output section a number is an offset from its start.
    bool is_offset = is_in_section && !inference->plan->commands->has_sane_expressions;
    if (motion == MOTION_WITH_IMAGE || (motion == MOTION_NUMBER && is_offset)) {
      symbol->kind = SYMBOL_ASSIGNED;
      inference->has_changed = true;
    }
  }
}

static void provide(const struct env *env, struct plan *plan, struct symbol_table *table,
                    struct plan_symbol symbol) {
  struct linker_definition definition = {.kind = SYMBOL_ASSIGNED,
                                         .type = symbol.role == ROLE_TLS_BASE ? STT_TLS : 0,
                                         .is_hidden = symbol.is_hidden,
                                         .is_provided = true};
  const struct plan_symbol *own = plan_find_symbol(plan, symbol.name);
  if (own && own->symbol_id)
    return;
  symbol.symbol_id = symbol_define(env, table, str_from(symbol.name), definition);
  if (!symbol.symbol_id)
    return;
  // Unless an option says otherwise, each module must see the bounds of its own sections.
  bool is_bound = symbol.role == ROLE_SECTION_START || symbol.role == ROLE_SECTION_END;
  if (table->items[symbol.symbol_id].visibility == STV_DEFAULT)
    table->items[symbol.symbol_id].visibility =
        is_bound ? env->options->start_stop_visibility : STV_PROTECTED;
  str_map_add(&plan->symbol_indices, str_from(symbol.name), plan->symbols.count);
  vec_push(&plan->symbols, symbol);
}

// Relocations count from this symbol without naming it.
static void provide_small_data(const struct env *env, struct plan *plan,
                               struct symbol_table *table) {
  struct plan_symbol base = {.name = env->target->small_data_symbol,
                             .role = ROLE_SMALL_DATA,
                             .output_id = plan_find_output(plan, ".sdata"),
                             .is_hidden = true};
  if (!base.output_id)
    base.output_id = plan_find_output(plan, ".sbss");
  if (base.output_id)
    symbol_mention(env, table, str_from(base.name));
  else
    base.role = ROLE_FILE_HEADER; // Start files name it even if there is no small data.
  provide(env, plan, table, base);
}

static void provide_builtins(const struct env *env, struct plan *plan, struct symbol_table *table) {
  for (uint32_t id = 1; id < plan->outputs.count; id++) {
    const char *name = plan->outputs.items[id].syntax->name;
    if (!text_is_identifier(name) || plan_find_output(plan, name) != id)
      continue;
    struct plan_symbol bound = {.name = text_format(env->arena, "__start_%s", name),
                                .role = ROLE_SECTION_START,
                                .output_id = id};
    provide(env, plan, table, bound);
    bound.name = text_format(env->arena, "__stop_%s", name);
    bound.role = ROLE_SECTION_END;
    provide(env, plan, table, bound);
  }
  static const struct plan_symbol fixed[] = {
      {.name = "__ehdr_start", .role = ROLE_FILE_HEADER, .is_hidden = true},
      {.name = "__executable_start", .role = ROLE_FILE_HEADER, .is_hidden = true},
      {.name = "__dso_handle", .role = ROLE_FILE_HEADER, .is_hidden = true},
      {.name = "_TLS_MODULE_BASE_", .role = ROLE_TLS_BASE, .is_hidden = true},
  };
  for (size_t i = 0; i < COUNT_OF(fixed); i++)
    provide(env, plan, table, fixed[i]);
  if (env->target->small_data_symbol)
    provide_small_data(env, plan, table);
}

// With GNU ld, a program that exports everything offers these to the modules that it loads later.
static void mention_data_bounds(const struct env *env, const struct plan *plan,
                                struct symbol_table *table) {
  const struct options *options = env->options;
  if (!options->exports_all || !plan->default_script || options->is_named_lld ||
      options_is_shared(options) || options_is_relocatable(options))
    return;
  static const char *const names[] = {"_edata", "__bss_start", "_end"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    symbol_mention(env, table, str_from(names[i]));
}

void plan_define_symbols(const struct env *env, struct plan *plan, struct symbol_table *symbols) {
  mention_data_bounds(env, plan, symbols);
  prefer_enabled_provisions(plan);
  define_script_symbols(env, plan, symbols);
  bind_aliases(plan, symbols);
  if (!options_is_relocatable(env->options))
    provide_builtins(env, plan, symbols);
  // A longer chain of forward references does not settle in the layout either.
  struct inference inference = {plan, symbols, false, true};
  for (unsigned round = 0; inference.has_changed && round < PLAN_PASS_LIMIT; round++) {
    inference.has_changed = false;
    infer_motions(&inference, &plan->steps, false);
  }
}
