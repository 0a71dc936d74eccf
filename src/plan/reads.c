#include "plan/reads.h"

#include "plan/plan.h"

struct walk {
  struct reads *reads;
  const struct plan *plan;
  struct str_map guards; // The symbols that the expression tests.
};

static void note_position(struct reads *reads, const char *name, struct script_place place) {
  uint32_t position = place.source->position;
  if (str_map_add(&reads->positions, str_from(name), position) > position)
    *str_map_find(&reads->positions, str_from(name)) = position;
}

static void add_tests(struct walk *walk, const struct expr *expr) {
  if (expr->kind == EXPR_DEFINED) {
    const char *name = plan_name_read_by(walk->plan, expr);
    vec_push(&walk->reads->tested, name);
    // lld extracts whatever an expression names.
    if (!walk->plan->policy->reads_lld_scripts)
      str_map_add(&walk->guards, str_from(name), 0);
  }
  for (size_t i = 0; i < COUNT_OF(expr->operands) && expr->operands[i]; i++)
    add_tests(walk, expr->operands[i]);
}

static void add_uses(const struct walk *walk, const struct expr *expr) {
  struct reads *reads = walk->reads;
  if (expr->kind == EXPR_SYMBOL) {
    const char *name = plan_name_read_by(walk->plan, expr);
    if (str_map_find(&walk->guards, str_from(name))) {
      vec_push(&reads->guarded, name);
    } else {
      vec_push(&reads->needed, name);
      note_position(reads, name, expr->place);
    }
  } else if (expr->kind >= EXPR_ADDR && expr->kind <= EXPR_ALIGNOF) {
    vec_push(&reads->outputs, expr->name);
  }
  for (size_t i = 0; i < COUNT_OF(expr->operands) && expr->operands[i]; i++)
    add_uses(walk, expr->operands[i]);
}

// `expr` may be NULL.
static void reads_add(struct reads *reads, const struct plan *plan, const struct expr *expr) {
  if (!expr)
    return;
  struct walk walk = {.reads = reads, .plan = plan};
  add_tests(&walk, expr);
  add_uses(&walk, expr);
  str_map_free(&walk.guards);
}

struct reads reads_of(const struct plan *plan, const struct expr *expr) {
  struct reads reads = {0};
  reads_add(&reads, plan, expr);
  return reads;
}

static void add_steps(struct reads *reads, const struct plan *plan, const step_vec *steps,
                      bool includes_symbols) {
  vec_each (step, steps) {
    const struct statement *statement = step->statement;
    bool assigns = step->kind == STATEMENT_ASSIGNMENT && !statement->assignment.is_provided &&
                   (includes_symbols || !statement->assignment.name);
    if (assigns && statement->assignment.name)
      note_position(reads, statement->assignment.name, statement->place);
    if (assigns)
      reads_add(reads, plan, statement->assignment.value);
    else if (step->kind == STATEMENT_ASSERT)
      reads_add(reads, plan, statement->assertion);
    else if (step->kind == STATEMENT_DATA)
      reads_add(reads, plan, statement->data.value);
    else if (step->kind == STATEMENT_FILL)
      reads_add(reads, plan, statement->fill->value);
  }
}

struct reads reads_of_plan(const struct plan *plan, bool includes_symbols) {
  struct reads reads = {0};
  add_steps(&reads, plan, &plan->steps, includes_symbols);
  for (size_t id = 1; id < plan->outputs.count; id++) {
    const struct output_description *syntax = plan->outputs.items[id].syntax;
    reads_add(&reads, plan, syntax->address);
    reads_add(&reads, plan, syntax->load_address);
    reads_add(&reads, plan, syntax->alignment);
    reads_add(&reads, plan, syntax->subalignment);
    reads_add(&reads, plan, syntax->fill ? syntax->fill->value : NULL);
    add_steps(&reads, plan, &plan->outputs.items[id].steps, includes_symbols);
  }
  vec_each (region, &plan->commands->regions) {
    reads_add(&reads, plan, region->origin);
    reads_add(&reads, plan, region->length);
  }
  vec_each (segment, &plan->commands->segments) {
    reads_add(&reads, plan, segment->type);
    reads_add(&reads, plan, segment->load_address);
    reads_add(&reads, plan, segment->flags);
  }
  return reads;
}

bool reads_contain(const text_vec *names, const char *name) {
  vec_each (item, names)
    if (text_equal(*item, name))
      return true;
  return false;
}

void reads_free(struct reads *reads) {
  vec_free(&reads->needed);
  vec_free(&reads->tested);
  vec_free(&reads->guarded);
  vec_free(&reads->outputs);
  str_map_free(&reads->positions);
}
