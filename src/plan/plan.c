// Builds the plan from the default script, the user's scripts and the address options.
#include "plan/plan.h"

#include "input/identify.h"
#include "options/options.h"
#include "plan/default_script.h"
#include "target/target.h"

static uint32_t find_id(const struct str_map *ids, const char *name) {
  const uint32_t *id = str_map_find(ids, str_from(name));
  return id ? *id : 0;
}

uint32_t plan_find_output(const struct plan *plan, const char *name) {
  return find_id(&plan->output_ids, name);
}

uint32_t plan_find_region(const struct plan *plan, const char *name) {
  return find_id(&plan->region_ids, name);
}

static const struct named_address *find_address(const named_address_vec *list, const char *name) {
  for (size_t i = list->count; i-- > 0;)
    if (text_equal(list->items[i].name, name))
      return &list->items[i];
  return NULL;
}

bool plan_segment_start(const struct env *env, const char *name, uint64_t *addr) {
  const struct named_address *start = find_address(&env->options->segment_starts, name);
  if (start)
    *addr = start->addr;
  return start;
}

static uint32_t add_output(const struct env *env, struct plan *plan, struct plan_output output) {
  const char *name = output.syntax->name;
  const struct named_address *start = find_address(&env->options->section_starts, name);
  output.address = output.syntax->address;
  if (start) {
    struct expr number = {.kind = EXPR_NUMBER, .number = start->addr};
    output.address = arena_copy(env->arena, &number, 1, sizeof number);
  }
  uint32_t id = vec_push(&plan->outputs, output);
  str_map_add(&plan->output_ids, str_from(name), id);
  return id;
}

uint32_t plan_add_output(const struct env *env, struct plan *plan, const char *name,
                         enum output_origin origin) {
  struct output_description *syntax = arena_new(env->arena, struct output_description);
  syntax->name = name;
  return add_output(env, plan, (struct plan_output){.syntax = syntax, .origin = origin});
}

uint32_t plan_add_orphan_rule(struct plan *plan, uint32_t output_id) {
  uint32_t id = vec_push(&plan->rules, (struct plan_rule){.output_id = output_id});
  vec_push(&plan->outputs.items[output_id].steps, (struct step){STATEMENT_INPUT, id, NULL});
  return id;
}

// A pattern's own order, with what --sort-section and --sort-common add to it.
static struct sort_order effective_order(const struct options *options,
                                         const struct section_pattern *pattern) {
  struct sort_order order = pattern->order;
  if (order.keys[0] == SORT_UNSAID && options->common_order != COMMONS_UNSORTED &&
      text_equal(pattern->glob, "COMMON"))
    return (struct sort_order){{SORT_ALIGNMENT}, options->common_order == COMMONS_ASCENDING};
  // The pieces of these two make up one function each.
  if (options->section_order == SECTIONS_UNSORTED || text_equal(pattern->glob, ".init") ||
      text_equal(pattern->glob, ".fini"))
    return order;
  enum sort_key key = options->section_order == SECTIONS_BY_NAME ? SORT_NAME : SORT_ALIGNMENT;
  if (order.keys[0] == SORT_UNSAID)
    order.keys[0] = key;
  else if (!order.keys[1] && (order.keys[0] == SORT_NAME || order.keys[0] == SORT_ALIGNMENT))
    order.keys[1] = key;
  return order;
}

static bool orders_equal(struct sort_order a, struct sort_order b) {
  return a.keys[0] == b.keys[0] && a.keys[1] == b.keys[1] && a.is_reversed == b.is_reversed;
}

static void add_rules(const struct env *env, struct plan *plan, const struct statement *statement,
                      uint32_t output_id, step_vec *steps) {
  for (const struct section_pattern *pattern = statement->input->patterns; pattern;) {
    struct plan_rule rule = {statement->input, pattern, NULL,
                             effective_order(env->options, pattern), output_id};
    while (pattern && orders_equal(rule.order, effective_order(env->options, pattern)))
      pattern = pattern->next;
    rule.patterns_end = pattern;
    uint32_t id = vec_push(&plan->rules, rule);
    if (output_id)
      vec_push(steps, (struct step){STATEMENT_INPUT, id, statement});
  }
}

static void add_symbol(struct plan *plan, const struct assignment *assignment) {
  uint32_t index =
      str_map_add(&plan->symbol_indices, str_from(assignment->name), plan->symbols.count);
  if (index == plan->symbols.count)
    vec_push(&plan->symbols, (struct plan_symbol){.name = assignment->name});
  struct plan_symbol *symbol = &plan->symbols.items[index];
  if (!symbol->assignment || (symbol->assignment->is_provided && !assignment->is_provided)) {
    symbol->assignment = assignment;
    symbol->assignment_count = 1;
    symbol->is_hidden = assignment->is_hidden;
  } else if (!assignment->is_provided) {
    symbol->assignment_count++;
    symbol->is_hidden |= assignment->is_hidden;
  }
}

static void add_plain_step(struct plan *plan, const struct statement *statement, step_vec *steps) {
  if (statement->kind == STATEMENT_ASSIGNMENT && statement->assignment.name)
    add_symbol(plan, &statement->assignment);
  vec_push(steps, (struct step){statement->kind, 0, statement});
}

// `name` may be NULL.
static uint32_t region_named(const struct env *env, const struct plan *plan, const char *name,
                             struct script_place place) {
  uint32_t id = name ? plan_find_region(plan, name) : 0;
  if (name && !id)
    script_error(env, place, "no MEMORY command declares a region named %s", name);
  return id;
}

static void add_described_output(const struct env *env, struct plan *plan,
                                 const struct statement *statement, step_vec *steps) {
  const struct output_description *syntax = statement->output;
  struct plan_output output = {.syntax = syntax, .place = statement->place};
  output.region_id = region_named(env, plan, syntax->region, output.place);
  output.load_region_id = region_named(env, plan, syntax->load_region, output.place);
  uint32_t id = text_equal(syntax->name, "/DISCARD/") ? 0 : plan->outputs.count;
  vec_each (item, &syntax->statements) {
    if ((*item)->kind == STATEMENT_INPUT)
      add_rules(env, plan, *item, id, &output.steps);
    else if (id)
      add_plain_step(plan, *item, &output.steps);
  }
  if (id)
    vec_push(steps, (struct step){STATEMENT_OUTPUT, add_output(env, plan, output), statement});
}

static void add_statements(const struct env *env, struct plan *plan,
                           const statement_vec *statements, step_vec *steps) {
  vec_each (statement, statements) {
    if ((*statement)->kind == STATEMENT_OUTPUT)
      add_described_output(env, plan, *statement, steps);
    else
      add_plain_step(plan, *statement, steps);
  }
}

static void insert_steps(const struct env *env, struct plan *plan,
                         const struct insertion *insertion, const step_vec *inserted) {
  step_vec *steps = &plan->steps;
  size_t at = 0;
  while (at < steps->count &&
         (steps->items[at].kind != STATEMENT_OUTPUT ||
          !text_equal(steps->items[at].statement->output->name, insertion->anchor)))
    at++;
  if (at == steps->count) {
    script_error(env, insertion->place, "there is no output section %s to insert next to",
                 insertion->anchor);
    return;
  }
  if (!inserted->count)
    return;
  at += insertion->is_after;
  size_t moved_count = steps->count - at;
  (void)vec_extend(steps, inserted->count);
  memmove(steps->items + at + inserted->count, steps->items + at,
          moved_count * sizeof(struct step));
  memcpy(steps->items + at, inserted->items, inserted->count * sizeof(struct step));
}

static void name_region(const struct env *env, struct plan *plan, const char *name, uint32_t id,
                        struct script_place place) {
  if (plan_find_region(plan, name))
    script_error(env, place, "there already is a memory region named %s", name);
  str_map_add(&plan->region_ids, str_from(name), id);
}

static void name_regions(const struct env *env, struct plan *plan) {
  uint32_t id = 0;
  vec_each (region, &plan->commands->regions)
    name_region(env, plan, region->name, ++id, region->place);
  vec_each (alias, &plan->commands->region_aliases)
    name_region(env, plan, alias->alias, region_named(env, plan, alias->region, alias->place),
                alias->place);
}

static void add_default_layout(const struct env *env, struct plan *plan) {
  plan->default_script = default_script(env, plan->is_raw_binary);
  struct script_source source = {"the default script", str_from(plan->default_script), true};
  struct script script = {0};
  if (!script_parse(env, &source, NULL, &script))
    return;
  add_statements(env, plan, &script.layout->statements, &plan->steps);
  plan->reads_header_size |= script.layout->reads_header_size;
}

// The names of ELF formats vary with the operating system, so only their class is compared.
static void choose_format(const struct env *env, const struct script *script, struct plan *plan) {
  const char *name =
      env->options->output_format ? env->options->output_format : script->output_format;
  plan->is_raw_binary = name && text_equal(name, "binary");
  if (plan->is_raw_binary && options_is_relocatable(env->options))
    diag_error(env->diag, "-r makes an object, so the output format cannot be binary");
  if (name && !plan->is_raw_binary &&
      !text_after(name, env->target->format.is_64_bit ? "elf64-" : "elf32-"))
    diag_error(env->diag,
               "cannot write the output format %s; this link can give %s or binary, and objcopy "
               "makes the others",
               name, env->target->format_name);
}

// lld ignores the command, so a script that only it has read may name anything.
static void check_architecture(const struct env *env, const struct script *script) {
  const struct target *target = env->target;
  if (script->architecture && !env->options->is_named_lld &&
      !identify_is_architecture_of(target, script->architecture))
    script_error(env, script->architecture_place,
                 "this script is for %s, but the link is for %s; use another script, or write "
                 "OUTPUT_ARCH(%s)",
                 script->architecture, target->name, target->architectures[0]);
}

struct plan *plan_build(const struct env *env, const struct script *script) {
  static const struct script_layout no_commands;
  struct plan *plan = arena_new(env->arena, struct plan);
  const struct script_layout *commands = script->layout ? script->layout : &no_commands;
  plan->commands = commands;
  plan->reads_header_size = commands->reads_header_size;
  vec_push(&plan->outputs, (struct plan_output){.is_disabled = true});
  while (plan->rules.count <= RULE_DISCARDED_ORPHANS)
    vec_push(&plan->rules, (struct plan_rule){0});
  name_regions(env, plan);
  choose_format(env, script, plan);
  check_architecture(env, script);

  // Inserted rules are added first, so that they take sections from the others.
  step_vec *inserted = arena_array(env->arena, step_vec, commands->insertions.count);
  for (size_t i = 0; i < commands->insertions.count; i++)
    add_statements(env, plan, &commands->insertions.items[i].statements, &inserted[i]);
  if (!commands->replaces_default)
    add_default_layout(env, plan);
  add_statements(env, plan, &commands->statements, &plan->steps);
  for (size_t i = 0; i < commands->insertions.count; i++) {
    insert_steps(env, plan, &commands->insertions.items[i], &inserted[i]);
    vec_free(&inserted[i]);
  }
  if (env->options->is_verbose && plan->default_script)
    default_script_print(plan->default_script);
  return diag_failed(env->diag) ? NULL : plan;
}
