// Code that is not position-independent needs an address for an import at link time. A program
// can move a library's variable into itself with a copy relocation, and make a PLT entry the
// address of a library's function. That works only if the library follows, and if the linker can
// tell what there is to move.
#pragma once

#include "input/file.h"

// NULL if that symbol of a shared library can be moved. Otherwise the end of a message about a
// relocation against it, with the remedy.
const char *imports_why_immovable(const struct env *env, const struct input_file *library,
                                  uint32_t symbol_index);
