// Reports the names in a script that fit nothing in the link, which are mostly misspelt.
#pragma once

#include "plan/plan.h"

// Checks the output format, OUTPUT_ARCH and the plain file names of input section descriptions.
// Returns the format.
enum raw_format plan_check_script(const struct env *env, const struct script *script,
                                  struct input_files inputs);

// Checks the memory regions, segments and NOCROSSREFS sections that a script names. Call it after
// matching: `output_traits` has, by output section, the traits of its input sections.
void plan_check_outputs(const struct env *env, const struct plan *plan,
                        const uint32_t *output_traits);

// After matching: the input sections that a class takes and that none of its uses places.
void plan_check_classes(const struct env *env, const struct plan *plan,
                        const struct section_table *sections, const uint32_t *rule_ids);
