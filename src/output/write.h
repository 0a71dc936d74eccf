// Writes the whole output file, which the caller then publishes or abandons.
#pragma once

#include "io/output_file.h"
#include "layout/thunks.h"
#include "synth/tables.h"

// Reports errors and returns NULL if they stop it early.
struct output_file *write_output(const struct env *env, const struct tables *tables,
                                 const struct layout *layout, const struct thunks *thunks,
                                 const char *path, const char *entry_name);
