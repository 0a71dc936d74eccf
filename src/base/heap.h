// A priority queue of numbers, least first. A zeroed heap is empty; vec_free() frees it.
#pragma once

#include "base/vec.h"

struct heap {
  uint64_t *items;
  size_t count, capacity;
};

void heap_push(struct heap *heap, uint64_t value);

// The heap must not be empty.
uint64_t heap_pop(struct heap *heap);
