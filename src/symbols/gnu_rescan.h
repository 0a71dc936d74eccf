// After LTO the compiled code may want more members, as for a printf that became puts. GNU ld goes
// along the command line again for them, and puts them among the files that it has linked.
#pragma once

#include "symbols/pass.h"
#include "symbols/requests.h"

// `pass` has the trial's files and the compiled ones. This adds the members that they want, sorts
// all into GNU ld's order, and continues the trial's openings in the interning.
void gnu_rescan(struct pass *pass, const struct symbol_requests *requests);
