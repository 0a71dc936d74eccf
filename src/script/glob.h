// Shell patterns: *, ?, [a-z], [!x], [^x] and backslash escapes.
#pragma once

#include "base/str.h"

// Takes at most pattern size times text size steps, however many stars there are.
bool glob_match(const char *pattern, struct str text);

// How many leading bytes of `pattern` stand for themselves; all of them if it is a plain name.
size_t glob_literal_size(const char *pattern);
