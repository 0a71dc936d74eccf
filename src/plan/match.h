// Which output section each input section belongs to.
#pragma once

#include "plan/plan.h"

// A section's traits are its flags, and these in bits that ELF leaves unused.
enum {
  TRAIT_CONTENTS = 1 << 12, // It is not NOBITS.
  TRAIT_PROGBITS = 1 << 13,
  TRAIT_SYNTHETIC = 1 << 14,
  TRAIT_KEPT = 1 << 15,
  // An orphan of a static link under a user's script. If it is a table such as .init_array, no
  // symbol or program header leads the start-up code to it.
  TRAIT_UNREACHABLE_ORPHAN = 1 << 16,
  TRAIT_UNDOTTED = 1 << 17, // Its name starts with no dot. Saves a cache miss on the name.
  TRAIT_BITS = TRAIT_CONTENTS | TRAIT_PROGBITS | TRAIT_SYNTHETIC | TRAIT_KEPT |
               TRAIT_UNREACHABLE_ORPHAN | TRAIT_UNDOTTED,
};

// By section id.
struct matches {
  const uint32_t *output_ids;        // 0 for a section under /DISCARD/.
  const uint8_t *is_kept;            // By KEEP.
  const uint32_t *rule_ids, *traits; // For the layout.
  const struct plan *plan;
  const struct section_table *sections;
  size_t output_count;
  // Retained or under KEEP, yet discarded or not loaded. What they refer to stays live.
  id_vec unloaded_roots;
  // GNU ld adds its own sections to an object, after this one. Only set for GNU ld's image.
  uint32_t last_before_own;
};

// Whether the default script of a final link would KEEP a section of this name. lld keeps these
// under any script.
bool match_is_for_start_up(const char *name);

// Runs before garbage collection. Adds the output sections of orphans to the plan.
struct matches *plan_match(const struct env *env, struct plan *plan,
                           const struct section_table *sections);
