// Writes the whole output file and publishes it.
#pragma once

#include "layout/thunks.h"
#include "synth/tables.h"

// Reports errors and returns false, leaving any older output as it was.
bool write_output(const struct env *env, const struct tables *tables, const struct layout *layout,
                  const struct thunks *thunks, const char *path, const char *entry_name);
