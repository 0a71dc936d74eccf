// References that an object spells NAME@VERSION, which .symver makes. They are rare, so libraries'
// symbols are interned by their plain names only, and these are looked for afterwards.
#pragma once

#include "symbols/resolve.h"
#include "symbols/symbol.h"

// Binds each such reference to an object's NAME@@VERSION or to a library's symbol of that version.
void versioned_names_bind(const struct env *env, const struct resolution *resolution,
                          struct symbol_table *symbols);
