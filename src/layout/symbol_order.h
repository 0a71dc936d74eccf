// --symbol-ordering-file: the sections that hold the listed symbols go first, in that order.
#pragma once

#include "sections/extents.h"
#include "symbols/symbol.h"

// By section id, its place in the list, or UINT32_MAX. NULL if there is no list.
const uint32_t *symbol_order_ranks(const struct env *env, const struct symbol_table *symbols,
                                   const struct extents *extents);
