// The names that a script's expressions use. They must be known before there are any symbols.
#pragma once

#include "base/str_map.h"
#include "script/syntax.h"

struct plan;

// Symbols have the names that --wrap gives them.
struct reads {
  text_vec needed;  // References like any other.
  text_vec tested;  // By DEFINED.
  text_vec guarded; // Read by an expression that also tests them, so not sought in archives.
  text_vec outputs; // The output sections named in ADDR, SIZEOF and the like.
  // For each symbol that is needed or assigned: the position of the first script that does so.
  struct str_map positions;
};

struct reads reads_of(const struct plan *plan, const struct expr *expr);

// What all the plan's expressions read, except those in a PROVIDE, and perhaps in any assignment to
// a symbol.
struct reads reads_of_plan(const struct plan *plan, bool includes_symbols);

// Whether `name` is among `names`.
bool reads_contain(const text_vec *names, const char *name);

void reads_free(struct reads *reads);
