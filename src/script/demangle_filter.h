// Tells, without demangling a name, that no extern "C++" pattern can match it.
#pragma once

#include "script/glob_set.h"

// A zeroed filter has no patterns. Tests may run concurrently once the adding is over.
struct demangle_filter {
  struct glob_set clues;
  bool passes_all;
};

void demangle_filter_add(struct demangle_filter *filter, const char *pattern, bool is_literal);

// True for every name whose demangled form matches a pattern, and for few others.
bool demangle_filter_passes(const struct demangle_filter *filter, struct str name);
