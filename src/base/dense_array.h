// Zeroed arena memory for a large array that will be used from end to end. Its pages are made ready
// at once and in parallel: each huge one is timed, and small ones come many to a call. That also
// spares a hash table the second fault, which interrupts every thread, on a page that is read
// before it is written.
#pragma once

#include "base/env.h"

void *dense_alloc(const struct env *env, size_t count, size_t item_size);

#define dense_array(env, type, count) ((type *)dense_alloc(env, count, sizeof(type)))
