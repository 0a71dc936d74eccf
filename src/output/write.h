// Writes the whole output file, which gets its name when the link ends.
#pragma once

#include "layout/thunks.h"
#include "synth/tables.h"

// Returns its contents. Reports errors, and the data are NULL if they stop it early.
struct str write_output(const struct env *env, const struct tables *tables,
                        const struct layout *layout, const struct thunks *thunks,
                        const char *entry_name);
