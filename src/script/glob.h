// Shell patterns: *, ?, [a-z], [!x], [^x] and backslash escapes.
#pragma once

#include "base/str.h"

// Takes at most pattern size times text size steps, however many stars there are.
bool glob_match(const char *pattern, struct str text);

// How many leading bytes of `pattern` stand for themselves; all of them if it is a plain name.
size_t glob_literal_size(const char *pattern);

// The size of the first element of `pattern`: a byte, an escape, a class, ? or *.
size_t glob_element_size(const char *pattern);

// Whether `element`, which is not a star, stands for `byte`.
bool glob_element_matches(struct str element, uint8_t byte);

static inline bool glob_is_plain(const char *pattern) {
  return *pattern && !pattern[glob_literal_size(pattern)];
}
