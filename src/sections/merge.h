// Keeps one copy of each string or constant of the SHF_MERGE sections of an output section. The
// first occurrence stays where it is, in an input section that shrinks around it, so nothing is
// sorted and the layout needs to know nothing of merging.
#pragma once

#include "sections/extents.h"

// Sets the sizes and offset maps of the live mergeable sections.
void merge_sections(const struct env *env, const struct section_table *sections,
                    const uint32_t *output_ids, struct extents *extents);

// Copies the pieces that a merged section kept.
void merge_write(const struct env *env, const struct extents *extents, uint32_t section_id,
                 uint8_t *out);
