// Which shared libraries the output needs, and whether their own references can be met.
#pragma once

#include "symbols/symbol.h"

// The file ids of the needed libraries, in command-line order. A symbol that only a dropped
// library defines, and so was only weakly referenced, becomes undefined.
id_vec libraries_choose_needed(const struct env *env, struct symbol_table *symbols);

// Reports the references of needed libraries that nothing will satisfy at run time. A library that
// has a dependency outside the link is given the benefit of the doubt. Runs after the exports.
void libraries_check_references(const struct env *env, const struct symbol_table *symbols,
                                const id_vec *needed);
