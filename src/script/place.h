// A place in a script, and errors that point at it.
#pragma once

#include "base/env.h"
#include "base/str.h"

struct script_source {
  const char *path;
  struct str text;
  bool replaces_default; // Given with -T, not found among the inputs.
};

struct script_place {
  const struct script_source *source; // NULL for what no script said.
  size_t offset;
};

// Reports an error with the file, the line, the column and a caret.
PRINTF_LIKE(3)
void script_error(const struct env *env, struct script_place place, const char *format, ...);
