// The veneers of GNU ld's image, which share the islands of gnu_thunks.h. GNU ld looks for each
// erratum's hazards once, and keeps their veneers however the code then moves. skald keeps them
// too, but goes on looking, since an island can move code onto a new hazard.
#pragma once

#include "relax/thunk_state.h"

// Whether GNU ld's way of fixing each erratum that the link asks for is known.
bool gnu_veneers_are_known(const struct thunks *thunks);

// Adds the new hazards of the first erratum that has any, with no veneers yet. Returns whether
// there were some. The next erratum must then wait for the layout.
bool gnu_veneers_find(struct thunks *thunks);

// Forgets all hazards, so that the errata are fixed in skald's own way.
void gnu_veneers_withdraw(struct thunks *thunks);

// The size of an island whose contents have `size` bytes.
uint32_t gnu_veneers_round_island(const struct thunks *thunks, uint32_t size);
