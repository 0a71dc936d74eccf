// What the shared libraries will ask of the program at run time, and whether they will get it.
// That takes in the libraries that they load in turn, which are no inputs of the link.
#pragma once

#include "input/dependencies.h"
#include "symbols/symbol.h"

// Finds those further libraries. As ld.lld, it looks for none.
struct dependencies library_needs_follow(const struct env *env, const struct script *script,
                                         struct symbol_table *symbols, const id_vec *needed);

// Reports the libraries that are missing, and the references that nothing will satisfy. Those
// that may rely on a missing library are given the benefit of the doubt. Runs after the exports.
void library_needs_check(const struct env *env, const struct symbol_table *symbols,
                         const id_vec *needed, const struct dependencies *indirect);
