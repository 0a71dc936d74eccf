// The definitions that a program must export because the loader is to find them for its libraries.
//
//   A library...                       ...and the program exports its
//   defines or needs NAME              NAME
//   defines or needs NAME@V            NAME of version V, default or not
//   defines NAME@@V                    NAME too, unless one is code and the other data
//
// A need for NAME@V alone does not export the plain NAME, though the loader would accept that. So
// a program's variable `clock` does not take the calls to the C library's function.
#pragma once

#include "input/dependencies.h"
#include "symbols/versions.h"

// Sets SYMBOL_IS_EXPORTED and SYMBOL_IN_LIBRARY, once the definitions have their versions.
void interposers_export(const struct env *env, const struct versions *versions,
                        const struct dependencies *indirect, struct symbol_table *symbols);
