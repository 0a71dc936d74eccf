// Finds the first rule that takes an input section. Patterns sit in a trie under their literal
// prefixes, so a name is compared only with those that could match it.
#pragma once

#include "plan/plan.h"

struct rule_index;

enum rule_choice {
  RULES_ENABLED,    // All but those of disabled output sections.
  RULES_UNDER_KEEP, // Disabled or not, as in GNU ld.
  RULES_MIXED,      // The enabled ones that share their description with another.
};

struct rule_index *rule_index_create(const struct env *env, const struct plan *plan,
                                     enum rule_choice choice);
void rule_index_destroy(struct rule_index *index);

// RULE_NONE for an orphan. May run concurrently, and is quickest when each worker sees the
// sections of a file one after another.
uint32_t rule_index_find(const struct rule_index *index, unsigned worker,
                         const struct input_file *file, const struct section *section);

// The same among the rules after `after_id`.
uint32_t rule_index_find_after(const struct rule_index *index, unsigned worker,
                               const struct input_file *file, const struct section *section,
                               uint32_t after_id);
