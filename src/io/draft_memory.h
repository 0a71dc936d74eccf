// Memory for an output that is not built in its file.
#pragma once

#include "base/env.h"

// `size` zero bytes, of which only those that are written take room. Reports a failure, as one of
// the output at `path`, and returns NULL.
uint8_t *draft_memory(const struct env *env, const char *path, uint64_t size);
