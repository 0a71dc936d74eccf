// Common symbols: tentative definitions that share the largest size and alignment among them.
#pragma once

#include "symbols/symbol.h"

// Gives each common that won a section of its own, in the spare id of the winning mention.
void common_allocate(const struct env *env, struct symbol_table *symbols,
                     struct section_table *sections);
