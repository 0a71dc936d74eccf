// Which output section each input section belongs to.
#pragma once

#include "plan/plan.h"

// By section id.
struct matches {
  const uint32_t *output_ids; // 0 for a section under /DISCARD/.
  const uint8_t *is_kept;     // By KEEP.
  const uint32_t *rule_ids;   // For the layout.
};

// Runs before garbage collection. Adds the output sections of orphans to the plan.
const struct matches *plan_match(const struct env *env, struct plan *plan,
                                 const struct section_table *sections);
