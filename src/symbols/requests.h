// The names that the command line and scripts bring to symbol resolution.
#pragma once

#include "script/script.h"
#include "symbols/symbol.h"

struct symbol_requests {
  text_vec references;  // Extracted from archives, and roots of garbage collection.
  text_vec definitions; // Assigned by the linker whatever the inputs say, so never extracted.
  text_vec possible_references; // Read by a PROVIDE, should that be wanted. LTO must keep them.
  const char *optional_entry;   // A library's: a root if it is defined, but not sought. Or NULL.
};

// -u, --require-defined, EXTERN, and the entry unless it is NULL or a number.
struct symbol_requests requests_of_options(const struct env *env, const struct script *script,
                                           const char *entry_name);

// Reports each --require-defined symbol that is not defined.
void requests_check_required(const struct env *env, const struct symbol_table *symbols);
