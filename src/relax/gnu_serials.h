// GNU ld numbers sections as it opens their files. Those serial numbers are part of the names of
// its thunks, whose hashes decide their order in the image (model/gnu_table.h). So one more -l, or
// a -plugin, can reorder the thunks, and skald must count as GNU ld does.
#pragma once

#include "input/section.h"
#include "symbols/gnu_openings.h"

// How GNU ld would have read the command line.
struct gnu_history {
  const gnu_opening_vec *openings;
  struct input_files inputs; // By given id.
};

// The serial numbers by section id. `first` is that of the first input section.
const uint32_t *gnu_serials_count(const struct env *env, struct gnu_history history,
                                  const struct section_table *sections, uint32_t first);
