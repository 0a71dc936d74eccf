// Linker relaxation that deletes bytes, as in the RISC-V psABI. A site is a sequence of
// instructions with shorter forms, or padding (target/shrink.h). Each round of the layout chooses
// every site's form from the addresses of the round before, so the outcome does not depend on the
// order of the work, and the last round has checked every form at its final address.
//
// For GNU ld's image, sweeps.h makes the choices, and the rounds only take back those that fail.
#pragma once

#include "layout/layout.h"
#include "synth/tables.h"

struct shrinking;

// Gives code its offset maps and its alignment, so it comes before the layout. NULL for a link
// in which code does not shrink. `tables` are read again in each round.
struct shrinking *shrinking_create(const struct env *env, const struct tables *tables,
                                   struct chunks *chunks);

// A step of the layout's refit. Returns whether any code moved.
bool shrinking_refit(struct shrinking *shrinking, struct layout *layout);
