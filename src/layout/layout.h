// The layout engine: from a plan and the sizes of sections to addresses, offsets and segments.
#pragma once

#include "plan/match.h"
#include "sections/placement.h"

struct layout;

// Gathers and sorts the live members of each output section, and settles which output sections
// are in the file. What is live must not change afterwards; sizes may.
struct layout *layout_create(const struct env *env, const struct plan *plan,
                             const struct matches *matches, const struct symbol_table *symbols,
                             const struct extents *extents);

// Valid from layout_create() on, but its addresses only after layout_settle().
const struct placement *layout_placement(const struct layout *layout);

// Updates the sizes that depend on addresses. Returns whether any changed.
typedef bool layout_refit(void *context);

// Assigns addresses and calls `refit` until nothing changes, then makes the segments and checks
// the result. Reports errors and returns false.
bool layout_settle(const struct env *env, struct layout *layout, layout_refit *refit,
                   void *context);

// Writes what the plan itself puts in the file: data statements and fill patterns.
void layout_write(const struct env *env, const struct layout *layout, uint8_t *file);
