// Puts thunks where GNU ld 2.40 puts its stubs. It cuts each output section's code into groups, and
// gives each group one island. A group's branches to one symbol share a thunk there.
#pragma once

#include "relax/gnu_serials.h"
#include "relax/thunk_state.h"

// NULL unless the policy asks for GNU ld's image, and the target can give it for this output.
struct gnu_thunks *gnu_thunks_create(struct thunks *thunks, struct gnu_history history);

// Sizes the padding of each island for its address. Returns whether any changed: the addresses
// are then not yet those by which GNU ld would judge a branch.
bool gnu_thunks_align(struct gnu_thunks *gnu);

// Gives each far branch its thunk. Returns false if one is out of reach or has no fit place, so
// that GNU ld would fail or write a broken image. All thunks and islands are then gone again.
bool gnu_thunks_redirect(struct gnu_thunks *gnu);

void gnu_thunks_write_headers(const struct gnu_thunks *gnu, const struct output_buffer *buffer);
