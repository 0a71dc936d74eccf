// The options of other linkers that skald knows and does not implement. Each would change the
// output, or promises a file or a report, so ignoring it would be wrong. They stay out of --help,
// because build systems use whatever that lists.
#pragma once

#include "base/str.h"

struct refusal {
  const char *names; // Joined by ", ", as in the option table.
  const char *advice;
};

extern const struct refusal refusals[];
extern const size_t refusal_count;

// `key` is a name without its dashes, or "z KEYWORD". NULL if it is not a refused one.
const struct refusal *refusal_find(struct str key);
