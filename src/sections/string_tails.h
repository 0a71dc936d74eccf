// Finds the strings that are the ends of others, and so need no bytes of their own.
#pragma once

#include "base/str.h"

struct string_tail {
  struct str bytes;
  uint32_t group; // Only strings of one group share bytes.
  uint32_t alignment;
  uint32_t id;
};

// Where a string ends another, sets hosts[its id] to the id of a string that has no host itself.
void string_tails_find(const struct string_tail *strings, uint32_t count, uint32_t *hosts);
