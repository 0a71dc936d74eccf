// What GNU ld 2.40 does with an .eh_frame, for its image. It trims records only in an output
// section of that name, and lets --gc-sections take the whole section unless it is under KEEP.
#pragma once

#include "unwind/eh_frame_trim.h"

// Whether the program may read its .eh_frame. If so it gets a whole one, even where GNU ld would
// drop it or its terminator.
bool gnu_frames_are_read(const struct env *env, const struct symbol_table *symbols,
                         const struct chunks *chunks);

enum frame_treatment gnu_frames_treatment(const struct env *env, const struct matches *matches,
                                          bool are_read, uint32_t section_id);

// Sets the size of each record, and the size and alignment of each section, once the records have
// been chosen.
void gnu_frames_place(const struct env *env, const struct matches *matches, bool are_read,
                      struct trimmed_frames *frames, struct chunks *chunks);
