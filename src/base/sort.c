#include "base/sort.h"

#include <string.h>

enum { INSERTION_LIMIT = 32, DIGIT_BITS = 8, DIGIT_COUNT = 1 << DIGIT_BITS };

static void insertion_sort(struct keyed_id *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    struct keyed_id item = items[i];
    size_t at = i;
    for (; at > 0 && items[at - 1].key > item.key; at--)
      items[at] = items[at - 1];
    items[at] = item;
  }
}

static void distribute(struct keyed_id *to, const struct keyed_id *from, size_t count,
                       unsigned shift) {
  size_t next[DIGIT_COUNT + 1] = {0};
  for (size_t i = 0; i < count; i++)
    next[(from[i].key >> shift) % DIGIT_COUNT + 1]++;
  for (size_t digit = 1; digit < DIGIT_COUNT; digit++)
    next[digit] += next[digit - 1];
  for (size_t i = 0; i < count; i++)
    to[next[(from[i].key >> shift) % DIGIT_COUNT]++] = from[i];
}

void sort_by_key(struct keyed_id *items, size_t count) {
  if (count <= INSERTION_LIMIT) {
    insertion_sort(items, count);
    return;
  }
  uint64_t varying_bits = 0;
  int is_sorted = 1;
  for (size_t i = 1; i < count; i++) {
    varying_bits |= items[i].key ^ items[0].key;
    is_sorted &= items[i - 1].key <= items[i].key;
  }
  if (is_sorted)
    return;

  struct keyed_id *spare = memory_alloc(count, sizeof *spare);
  struct keyed_id *from = items;
  for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
    if ((varying_bits >> shift) % DIGIT_COUNT == 0)
      continue;
    struct keyed_id *to = from == items ? spare : items;
    distribute(to, from, count, shift);
    from = to;
  }
  if (from != items)
    memcpy(items, from, count * sizeof *items);
  memory_free(spare);
}
