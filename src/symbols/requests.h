// The names that the command line and scripts bring to symbol resolution.
#pragma once

#include "base/vec.h"

struct symbol_requests {
  text_vec references;  // Extracted from archives, and roots of garbage collection.
  text_vec definitions; // Assigned by the linker whatever the inputs say, so never extracted.
};
