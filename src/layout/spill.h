// --enable-non-contiguous-regions: an input section that does not fit in its memory region moves on
// to the next output section whose rules match it. Without the option only the sections of a class
// move, and only to its later uses.
//
// As in GNU ld, places are first chosen from the sizes in the inputs, by trial layouts. If thunks
// or tables then overfill a region, more sections move, and the layout starts again. Sections move
// only forward in the script, so this ends.
#pragma once

#include "layout/state.h"

// NULL unless layout_may_spill().
struct spill *spill_create(const struct env *env, const struct matches *matches,
                           const struct chunks *chunks);

// With the moves so far.
const struct matches *spill_matches(const struct spill *spill);

// An output section is aligned for every section that could go there, and has contents or code if
// one of those has, wherever they end up. Call it once the layout has gathered its members.
void spill_add_candidates(struct layout *layout);

// In a trial, the room after an output section that later ones may not use.
uint64_t spill_spare_size(const struct layout *layout, uint32_t output_id);

// Each returns whether sections have moved, which outdates the layout. Once the second has returned
// false, the places are final.
bool spill_after_trial(struct layout *trial);
bool spill_after_refit(const struct layout *layout);
