#include "base/heap.h"

void heap_push(struct heap *heap, uint64_t value) {
  size_t hole = vec_push(heap, value);
  for (; hole && heap->items[(hole - 1) / 2] > value; hole = (hole - 1) / 2)
    heap->items[hole] = heap->items[(hole - 1) / 2];
  heap->items[hole] = value;
}

uint64_t heap_pop(struct heap *heap) {
  uint64_t least = heap->items[0], last = heap->items[--heap->count];
  size_t hole = 0;
  for (size_t child; (child = 2 * hole + 1) < heap->count; hole = child) {
    child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
    if (last <= heap->items[child])
      break;
    heap->items[hole] = heap->items[child];
  }
  heap->items[hole] = last;
  return least;
}
