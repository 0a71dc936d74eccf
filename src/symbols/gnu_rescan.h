// After LTO the compiled code may want more members, as for a printf that became puts. GNU ld goes
// along the command line again for them, and puts them among the files that it has linked.
#pragma once

#include "symbols/pass.h"
#include "symbols/requests.h"

// Sorts `linked` into that order. It begins with `early_count` files that did not need this search.
// Also continues the trial's openings in `interning`.
void gnu_rescan_order(struct interning *interning, const struct symbol_requests *requests,
                      id_vec *linked, size_t early_count);
