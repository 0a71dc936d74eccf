// Which shared libraries the output needs.
#pragma once

#include "symbols/symbol.h"

// The file ids of the needed libraries, in command-line order. A symbol that only a dropped
// library defines, and so was only weakly referenced, becomes undefined.
id_vec libraries_choose_needed(const struct env *env, struct symbol_table *symbols);
