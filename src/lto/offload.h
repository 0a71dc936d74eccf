// OpenMP and OpenACC. GCC puts the IR for an accelerator in objects that are otherwise native, with
// or without -flto. Its plugin must be shown those too, and then adds the accelerator's image.
#pragma once

#include "input/file.h"

// Whether gcc's plugin is named and any input has such IR.
bool offload_is_wanted(const struct env *env, struct input_files inputs);

bool offload_is_in(const struct input_file *file);
