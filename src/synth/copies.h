// Copy relocations. Code that is not position-independent wants a library's variable at an address
// of its own, so the executable defines the variable and the loader copies its initial value in.
#pragma once

#include "synth/image.h"

// Turns each of `needy` that needs a copy, and its other names in its library, into an exported
// definition. Returns the symbols that get a relocation.
id_vec copies_plan(const struct env *env, const struct image *image, struct symbol_table *symbols,
                   const id_vec *needy);
