// For GNU ld's image. skald gives each common symbol a section of its own. GNU ld gives each object
// one for all of its commons, so they are kept or collected together, in an order of its own.
#pragma once

#include "model/symbol.h"

// Joins the sections of each file's allocated common symbols.
void gnu_commons_join(const struct env *env, struct symbol_table *symbols,
                      struct section_table *sections);
