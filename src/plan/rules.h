// Turns input section descriptions into the plan's rules. The order of the calls is the order in
// which rules take sections.
#pragma once

#include "plan/plan.h"

static inline bool rule_is_sorted(const struct plan_rule *rule) {
  return rule->syntax &&
         (rule->order.keys[0] > SORT_NONE || rule->syntax->file_order.keys[0] == SORT_NAME);
}

// Whether the rule has only some of its description's patterns, since they are sorted differently.
static inline bool rule_is_mixed(const struct plan_rule *rule) {
  return rule->output_id && rule->syntax && !rule->syntax->section_class &&
         (rule->patterns != rule->syntax->patterns || rule->patterns_end);
}

bool orders_equal(struct sort_order a, struct sort_order b);

// Adds the rules of one description, and their steps unless `output_id` is 0, for /DISCARD/.
void rules_add(const struct env *env, struct plan *plan, const struct statement *statement,
               uint32_t output_id, step_vec *steps);

// A class takes sections where it is defined, so this sets aside the ids for all its uses. They are
// followed by rules that catch what no use places.
void rules_add_class(const struct env *env, struct plan *plan, const struct section_class *class);
