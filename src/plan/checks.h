// Reports the names in a script that fit nothing in the link, which are mostly misspelt.
#pragma once

#include "plan/plan.h"

// The format that the options or the script choose, or NULL. It is "binary" or the target's.
const char *plan_check_format(const struct env *env, const struct script *script);

void plan_check_architecture(const struct env *env, const struct script *script);

// The plain file names of input section descriptions.
void plan_check_files(const struct env *env, const struct script *script,
                      struct input_files inputs);

// After matching: regions, segments, and the sections of NOCROSSREFS. `output_traits` has, for each
// output section of a script, the traits of its input sections.
void plan_check_outputs(const struct env *env, const struct plan *plan,
                        const uint32_t *output_traits);
