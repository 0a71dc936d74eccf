// --be8: reverses the instructions of finished code. See target/code_order.h.
#pragma once

#include "relax/thunk_writer.h"

// Once everything in `buffer` has been written. Does nothing unless the options ask for it.
void reversed_code_write(const struct tables *tables, const struct thunk_writer *thunks,
                         const struct output_buffer *buffer);
