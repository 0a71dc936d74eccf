// Merges loaded sections so that the image has GNU ld 2.40's bytes. As in merge.h, a piece stays in
// the first section that has it. What differs was learnt by comparing images:
//
// - Sections share pieces only if they have the same entry size and alignment.
// - A string is as aligned as its offset was. If a later copy is more aligned, that one is kept.
// - A string that ends another is always merged into it, if its alignment allows.
// - Zeros between strings are padding, and an empty string only where they are fully aligned.
//
// Loaded strings are few beside those of debug information, so each such pool is one task.
#pragma once

#include "model/chunks.h"
#include "symbols/gnu_openings.h"

// Sets the sizes and offset maps of the sections `ids`, which ascend. After LTO, the order in which
// GNU ld opens the files is not that of their ids, and it decides which copy is first.
void gnu_merge_sections(const struct env *env, const gnu_opening_vec *openings,
                        const uint32_t *output_ids, const id_vec *ids, struct chunks *chunks);

// Copies the pieces that a section kept. `out` has been cleared.
void gnu_merge_write(const struct env *env, const struct chunks *chunks, uint32_t section_id,
                     uint8_t *out);
