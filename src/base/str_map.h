// A map from strings to numbers, for the small tables that one thread builds. It borrows its
// keys. A zeroed map is empty; lookups may run concurrently once the adding is over.
#pragma once

#include "base/str.h"

struct str_map {
  struct str_map_slot *slots;
  size_t count, capacity;
};

// The value of `key`, or NULL. The pointer holds until the next addition.
uint32_t *str_map_find(const struct str_map *map, struct str key);

// Gives `key` the value `value` unless it has one. Returns the value that it has afterwards.
uint32_t str_map_add(struct str_map *map, struct str key, uint32_t value);

void str_map_free(struct str_map *map);
