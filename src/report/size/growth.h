// Compares a size sheet with an earlier one, its base.
//
// Of the objects that have an inline function or a string, the first owns it. So bytes change hands
// whenever the order does, and that is no growth: the base's bytes are counted for their new owner.
#pragma once

#include "report/size/sheet.h"

// Gives each thing of `sheet` its size in the base, and adds those that only the base has. Their
// names stay the base's, which lie in the arena.
void size_growth_find(const struct env *env, struct size_sheet *sheet,
                      const struct size_sheet *base, const char *base_path);

struct size_history {
  uint64_t input_size; // In the base.
  uint64_t moved_size; // Of the items that it gave to other objects or took from them.
};

// Its last step, for pooled sections, in which no names say what has changed hands. `histories` is
// by object.
void size_growth_settle_pools(const struct env *env, struct size_sheet *sheet,
                              const struct size_history *histories);

// By object: the size of its sections, whether they were linked or left out.
uint64_t *size_input_sizes(const struct env *env, const struct size_sheet *sheet);

// Counts that much of the base for another share of a region, or back if it is negative.
void size_growth_hand_over(const struct size_region *region, struct size_share *from,
                           struct size_share *to, int64_t size);
