// Builds the plan from the default script, the user's scripts and the address options.
#include "plan/plan.h"

#include "options/options.h"
#include "plan/checks.h"
#include "plan/default_script.h"
#include "plan/entry.h"
#include "plan/insertions.h"
#include "plan/rules.h"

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

const char *plan_name_read_by(const struct plan *plan, const struct expr *expr) {
  const uint32_t *index = str_map_find(&plan->wrapped_indices, str_from(expr->name));
  return index ? plan->wrapped_names.items[*index] : expr->name;
}

bool plan_segment_start(const struct env *env, const char *name, uint64_t *addr) {
  const named_address_vec *starts = &env->options->layout.segment_starts;
  for (size_t i = starts->count; i-- > 0;) {
    if (text_equal(starts->items[i].name, name)) {
      *addr = starts->items[i].addr;
      return true;
    }
  }
  return false;
}

static void visit_steps(const struct plan *plan, const step_vec *steps, assignment_visitor *visit,
                        void *context) {
  vec_each (step, steps) {
    if (step->kind == STATEMENT_OUTPUT && !plan->outputs.items[step->id].is_disabled)
      visit_steps(plan, &plan->outputs.items[step->id].steps, visit, context);
    if (step->kind != STATEMENT_ASSIGNMENT || !step->statement->assignment.name)
      continue;
    const struct assignment *assignment = &step->statement->assignment;
    visit(context, assignment, plan_find_symbol(plan, assignment->name), steps != &plan->steps);
  }
}

void plan_visit_assignments(const struct plan *plan, assignment_visitor *visit, void *context) {
  visit_steps(plan, &plan->steps, visit, context);
}

static uint32_t add_output(const struct env *env, struct plan *plan, struct plan_output output) {
  const char *name = output.syntax->name;
  const uint32_t *start_index = str_map_find(&plan->section_starts, str_from(name));
  output.address = output.syntax->address;
  if (start_index) {
    struct expr number = {.kind = EXPR_NUMBER,
                          .number = env->options->layout.section_starts.items[*start_index].addr};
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

static void add_plain_step(struct plan *plan, const struct statement *statement, step_vec *steps) {
  const char *name = statement->kind == STATEMENT_ASSIGNMENT ? statement->assignment.name : NULL;
  if (name && !plan_find_symbol(plan, name))
    plan_add_symbol(plan, (struct plan_symbol){.name = name});
  vec_push(steps, (struct step){statement->kind, 0, statement});
}

static void add_inner_steps(const struct env *env, struct plan *plan,
                            const struct output_description *syntax, uint32_t id, step_vec *steps) {
  vec_each (item, &syntax->statements) {
    if ((*item)->kind == STATEMENT_INPUT)
      rules_add(env, plan, *item, id, steps);
    else if (id)
      add_plain_step(plan, *item, steps);
  }
}

// Returns 0 for /DISCARD/.
static uint32_t add_described_output(const struct env *env, struct plan *plan,
                                     const struct statement *statement) {
  const struct output_description *syntax = statement->output;
  struct plan_output output = {.syntax = syntax, .place = statement->place};
  output.region_id = syntax->region ? plan_find_region(plan, syntax->region) : 0;
  output.load_region_id = syntax->load_region ? plan_find_region(plan, syntax->load_region) : 0;
  uint32_t id = text_equal(syntax->name, "/DISCARD/") ? 0 : plan->outputs.count;
  add_inner_steps(env, plan, syntax, id, &output.steps);
  return id ? add_output(env, plan, output) : 0;
}

// lld's default layout is no script, so a section that is overwritten there still gets the input
// sections that no description takes, and the symbols around them.
static void add_default_contents(const struct env *env, struct plan *plan, uint32_t id,
                                 const struct output_description *usual) {
  step_vec steps = {0}, *own = &plan->outputs.items[id].steps;
  add_inner_steps(env, plan, usual, id, &steps);
  size_t at = 0;
  while (at < steps.count && steps.items[at].kind == STATEMENT_ASSIGNMENT)
    at++;
  steps_insert(&steps, at, own);
  vec_free(own);
  *own = steps;
}

// The section of OVERWRITE_SECTIONS that takes the place of `statement`, or else a new one.
static uint32_t place_described_output(const struct env *env, struct plan *plan,
                                       const struct statement *statement) {
  uint32_t id = plan_find_output(plan, statement->output->name);
  if (!plan->outputs.items[id].is_floating)
    return add_described_output(env, plan, statement);
  plan->outputs.items[id].is_floating = false;
  if (plan_is_in_default_script(plan, statement->place))
    add_default_contents(env, plan, id, statement->output);
  return id;
}

static void add_statements(const struct env *env, struct plan *plan,
                           const statement_vec *statements, step_vec *steps) {
  vec_each (statement, statements) {
    if ((*statement)->kind == STATEMENT_CLASS) {
      rules_add_class(env, plan, (*statement)->section_class);
    } else if ((*statement)->kind == STATEMENT_OUTPUT) {
      uint32_t id = place_described_output(env, plan, *statement);
      if (id)
        vec_push(steps, (struct step){STATEMENT_OUTPUT, id, *statement});
    } else {
      add_plain_step(plan, *statement, steps);
    }
  }
}

static void add_overwrites(const struct env *env, struct plan *plan) {
  vec_each (statement, &plan->commands->overwrites) {
    uint32_t id = add_described_output(env, plan, *statement);
    plan->outputs.items[id].is_floating = id;
  }
}

// What has no place until the orphans have theirs goes at the end for now.
static void add_unsettled_steps(struct plan *plan) {
  plan->settled_step_count = plan->steps.count;
  for (uint32_t id = 1; id < plan->outputs.count; id++)
    if (plan->outputs.items[id].is_floating)
      vec_push(&plan->steps, (struct step){STATEMENT_OUTPUT, id, NULL});
  vec_each (late, &plan->late_insertions)
    vec_append(&plan->steps, &late->steps);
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
  vec_each (alias, &plan->commands->region_aliases) {
    id = plan_find_region(plan, alias->region);
    if (!id)
      script_error(env, alias->place, "no MEMORY command declares a region named %s",
                   alias->region);
    name_region(env, plan, alias->alias, id, alias->place);
  }
}

static void add_default_layout(const struct env *env, struct plan *plan) {
  plan->default_script = default_script(env, plan->raw_format);
  struct script_source source = {"the default script", str_from(plan->default_script), true, 0};
  struct script script = {0};
  if (!script_parse(env, &source, NULL, &script))
    return;
  add_statements(env, plan, &script.layout->statements, &plan->steps);
  plan->reads_header_size |= script.layout->reads_header_size;
}

static void add_wrapped(struct plan *plan, const char *from, const char *to) {
  str_map_add(&plan->wrapped_indices, str_from(from), vec_push(&plan->wrapped_names, to));
}

static void index_options(const struct env *env, struct plan *plan) {
  const struct options *options = env->options;
  for (uint32_t i = options->layout.section_starts.count; i-- > 0;)
    str_map_add(&plan->section_starts, str_from(options->layout.section_starts.items[i].name), i);
  vec_each (name, &options->symbols.wrap) {
    add_wrapped(plan, *name, text_format(env->arena, "__wrap_%s", *name));
    add_wrapped(plan, text_format(env->arena, "__real_%s", *name), *name);
  }
}

struct plan *plan_build(const struct env *env, const struct script *script,
                        struct input_files inputs) {
  static const struct script_layout no_commands;
  struct plan *plan = arena_new(env->arena, struct plan);
  const struct script_layout *commands = script->layout ? script->layout : &no_commands;
  plan->commands = commands;
  plan->reads_header_size = commands->reads_header_size;
  vec_push(&plan->outputs, (struct plan_output){.is_disabled = true});
  while (plan->rules.count <= RULE_DISCARDED_ORPHANS)
    vec_push(&plan->rules, (struct plan_rule){0});
  plan->policy = &env->options->policy;
  index_options(env, plan);
  name_regions(env, plan);
  plan->raw_format = plan_check_script(env, script, inputs);

  // Overwriting and inserted rules are added first, so that they take sections from the others.
  plan->class_rule_ids = arena_array(env->arena, uint32_t, commands->classes.count);
  add_overwrites(env, plan);
  step_vec *inserted = arena_array(env->arena, step_vec, commands->insertions.count);
  for (size_t i = 0; i < commands->insertions.count; i++)
    add_statements(env, plan, &commands->insertions.items[i].statements, &inserted[i]);
  if (!commands->replaces_default)
    add_default_layout(env, plan);
  add_statements(env, plan, &commands->statements, &plan->steps);
  for (size_t i = 0; i < commands->insertions.count; i++) {
    const struct insertion *insertion = &commands->insertions.items[i];
    if (insertion_apply(plan, insertion, &inserted[i], &plan->steps))
      vec_free(&inserted[i]);
    else
      vec_push(&plan->late_insertions, (struct late_insertion){insertion, inserted[i]});
  }
  add_unsettled_steps(plan);
  plan->reads = reads_of_plan(plan, true);
  plan->script = script;
  plan->has_open_entry = entry_is_open(env, plan, script);
  plan_list_assignments(plan);
  if (env->run->verbose && plan->default_script)
    default_script_print(plan->default_script);
  return diag_failed(env->diag) ? NULL : plan;
}
