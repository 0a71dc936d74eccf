#include "sections/string_tails.h"

#include "base/sort.h"

enum { KEY_BYTES = 7 };

// Strings that are known to agree in their last `depth` bytes.
struct run {
  uint32_t begin, end;
  size_t depth;
};

typedef VEC(struct run) run_vec;

// The next bytes from the end, above how many of them there are.
static uint64_t key_at(struct str bytes, size_t depth) {
  size_t count = min_u64(bytes.size - depth, KEY_BYTES);
  uint64_t key = count;
  for (size_t i = 0; i < count; i++)
    key |= (uint64_t)(uint8_t)bytes.data[bytes.size - depth - 1 - i] << 8 * (KEY_BYTES - i);
  return key;
}

static void sort_and_split(struct keyed_id *order, struct run run, run_vec *unsorted) {
  sort_by_key(order + run.begin, run.end - run.begin);
  for (uint32_t begin = run.begin, end; begin < run.end; begin = end) {
    for (end = begin + 1; end < run.end && order[end].key == order[begin].key;)
      end++;
    if (end - begin > 1)
      vec_push(unsorted, (struct run){begin, end, run.depth});
  }
}

// Sorts by group, then by the reversed bytes: a string comes right before those that it ends.
static struct keyed_id *sort_by_ends(const struct string_tail *strings, uint32_t count) {
  struct keyed_id *order = memory_alloc(count, sizeof *order);
  for (uint32_t i = 0; i < count; i++)
    order[i] = (struct keyed_id){strings[i].group, i};
  run_vec unsorted = {0};
  sort_and_split(order, (struct run){0, count, 0}, &unsorted);
  while (unsorted.count) {
    struct run run = unsorted.items[--unsorted.count];
    if (strings[order[run.begin].id].bytes.size < run.depth)
      continue; // They have all ended, so they are equal.
    for (uint32_t i = run.begin; i < run.end; i++)
      order[i].key = key_at(strings[order[i].id].bytes, run.depth);
    run.depth += KEY_BYTES;
    sort_and_split(order, run, &unsorted);
  }
  vec_free(&unsorted);
  return order;
}

static bool can_end(const struct string_tail *tail, const struct string_tail *host) {
  if (tail->group != host->group || tail->bytes.size > host->bytes.size)
    return false;
  size_t offset = host->bytes.size - tail->bytes.size;
  return (offset | host->alignment) % tail->alignment == 0 &&
         memcmp(host->bytes.data + offset, tail->bytes.data, tail->bytes.size) == 0;
}

void string_tails_find(const struct string_tail *strings, uint32_t count, uint32_t *hosts) {
  struct keyed_id *order = sort_by_ends(strings, count);
  const struct string_tail *host = NULL;
  for (uint32_t i = count; i-- > 0;) {
    const struct string_tail *string = &strings[order[i].id];
    if (host && can_end(string, host))
      hosts[string->id] = host->id;
    else
      host = string;
  }
  memory_free(order);
}
