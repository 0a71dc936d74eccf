// Writes thunks and veneers. The branches that lead to them lie in input sections, so those
// sections' own writers make these calls, and may do so concurrently.
#pragma once

#include "relax/thunks.h"

struct thunk_writer;

// Once the layout has settled.
const struct thunk_writer *thunk_writer_create(const struct thunks *thunks);

// Whether an input section has a branch to redirect, or an instruction to move to a veneer. Only
// such a section may be given to the next two calls.
bool thunk_writer_has_work(const struct thunk_writer *writer, uint32_t section_id);

// Before the section is relocated: puts ACTION_SKIP for those branches in a copy of its actions.
void thunk_writer_skip_branches(const struct thunk_writer *writer, uint32_t section_id,
                                uint8_t *actions);

// After it: points the branches at their thunks, and moves the instructions.
void thunk_writer_redirect(const struct thunk_writer *writer, uint32_t section_id,
                           uint8_t *section_bytes);

// Once all input sections have been written.
void thunk_writer_write_islands(const struct thunk_writer *writer,
                                const struct output_buffer *buffer);

// After that, for --be8: see target/code_order.h.
void thunk_writer_reverse_islands(const struct thunk_writer *writer,
                                  const struct code_order_abi *abi,
                                  const struct output_buffer *buffer);
