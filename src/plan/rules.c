#include "plan/rules.h"

#include "options/options.h"

// A pattern's own order, with what --sort-section and --sort-common add to it.
static struct sort_order effective_order(const struct options *options,
                                         const struct section_pattern *pattern) {
  struct sort_order order = pattern->order;
  if (order.keys[0] == SORT_UNSAID && options->order.sort_common != COMMONS_UNSORTED &&
      text_equal(pattern->glob, "COMMON") && !options->policy.makes_gnu_image)
    return (struct sort_order){{SORT_ALIGNMENT}, options->order.sort_common == COMMONS_ASCENDING};
  // The pieces of .init make up one function, as do those of .fini, so they are never sorted.
  if (options->order.sort_section == SECTIONS_UNSORTED || text_equal(pattern->glob, ".init") ||
      text_equal(pattern->glob, ".fini"))
    return order;
  enum sort_key key = options->order.sort_section == SECTIONS_BY_NAME ? SORT_NAME : SORT_ALIGNMENT;
  if (order.keys[0] == SORT_UNSAID)
    order.keys[0] = key;
  else if (!order.keys[1] && order.keys[0] != key &&
           (order.keys[0] == SORT_NAME || order.keys[0] == SORT_ALIGNMENT))
    order.keys[1] = key;
  return order;
}

bool orders_equal(struct sort_order a, struct sort_order b) {
  return a.keys[0] == b.keys[0] && a.keys[1] == b.keys[1] && a.is_reversed == b.is_reversed;
}

// The rule for the stretch of patterns that begins with `first`.
static struct plan_rule make_rule(const struct env *env, const struct plan *plan,
                                  const struct statement *statement,
                                  const struct section_pattern *first) {
  bool sorts_apart =
      plan->policy->reads_lld_scripts && !plan_is_in_default_script(plan, statement->place);
  struct sort_order order = effective_order(env->options, first);
  const struct section_pattern *end = first->next;
  while (end && !(sorts_apart && end->begins_sort) &&
         orders_equal(order, effective_order(env->options, end)))
    end = end->next;
  return (struct plan_rule){
      .syntax = statement->input, .patterns = first, .patterns_end = end, .order = order};
}

void rules_add_class(const struct env *env, struct plan *plan, const struct section_class *class) {
  if (plan->class_rule_ids[class->number])
    return;
  plan->class_rule_ids[class->number] = plan->rules.count;
  for (size_t i = 0; i < class->use_count * class->pattern_count; i++)
    vec_push(&plan->rules, (struct plan_rule){0});
  vec_each (statement, &class->rules) {
    for (const struct section_pattern *pattern = (*statement)->input->patterns; pattern;) {
      struct plan_rule rule = make_rule(env, plan, *statement, pattern);
      rule.catches_unplaced = true;
      vec_push(&plan->rules, rule);
      pattern = rule.patterns_end;
    }
  }
}

void rules_add(const struct env *env, struct plan *plan, const struct statement *statement,
               uint32_t output_id, step_vec *steps) {
  const struct section_class *class = statement->input->section_class;
  // A use may come first here, since inserted rules are added before the others.
  if (class)
    rules_add_class(env, plan, class);
  uint32_t id = class ? plan->class_rule_ids[class->number] + statement->input->class_slot
                      : plan->rules.count;
  for (const struct section_pattern *pattern = statement->input->patterns; pattern; id++) {
    struct plan_rule rule = make_rule(env, plan, statement, pattern);
    rule.output_id = output_id;
    if (class)
      plan->rules.items[id] = rule;
    else
      vec_push(&plan->rules, rule);
    if (output_id)
      vec_push(steps, (struct step){STATEMENT_INPUT, id, statement});
    pattern = rule.patterns_end;
  }
}
