// Two links with one output take turns to name their files, lest the map of one end up beside the
// program of the other.
#pragma once

#include "base/arena.h"

// Waits for other links to `output_path`, but not for ever: one may have been stopped. Returns a
// descriptor to close when the turn is over, or -1 if there is none.
int naming_turn_take(struct arena *arena, const char *output_path);
