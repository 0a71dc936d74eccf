// The libraries that objects ask for themselves, as clang has them do for #pragma comment(lib).
// Only linked objects count, so they are known after resolution, which must then run again.
#pragma once

#include "input/gather.h"
#include "input/section.h"

// Appends the libraries that are not in the link yet to `gathered`, and their files to `inputs`.
// Returns whether there were any, and no error.
bool wanted_libraries_add(struct env *env, target_list targets, const struct script *script,
                          const struct section_table *sections, gathered_file_vec *gathered,
                          struct input_files *inputs);
