// Keeps one copy of each string or constant of the SHF_MERGE sections of an output section. The
// first occurrence stays where it is, in an input section that shrinks around it, so nothing is
// sorted and the layout needs to know nothing of merging.
#pragma once

#include "model/chunks.h"
#include "model/output_buffer.h"
#include "symbols/gnu_openings.h"

struct merger;

// Sets the sizes and offset maps of the live mergeable sections. `openings` matter only to GNU ld's
// image: see gnu_merge.h.
const struct merger *merge_sections(const struct env *env, const gnu_opening_vec *openings,
                                    const uint32_t *output_ids, struct chunks *chunks);

// Copies the pieces that a merged section kept.
void merge_write(const struct merger *merger, uint32_t section_id, uint8_t *out,
                 const struct output_buffer *buffer);
