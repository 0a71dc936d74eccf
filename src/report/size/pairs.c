#include "report/size/pairs.h"

#include <ctype.h>

#include "base/demangle.h"
#include "base/hash.h"
#include "base/sort.h"
#include "report/json.h"

enum { KEYS_PER_TASK = 1024 };

// A huge name is cut off when it is demangled, and not at the same place in every release.
enum { COMPARED_NAME_SIZE = 16 << 10 };

struct size_pairs size_pairs_create(const struct env *env, size_t new_count, size_t base_count) {
  struct size_pairs pairs = {.counts = {new_count, base_count}};
  for (enum size_side side = 0; side < SIZE_SIDE_COUNT; side++) {
    pairs.partners[side] = arena_array(env->arena, uint32_t, pairs.counts[side]);
    for (size_t i = 0; i < pairs.counts[side]; i++)
      pairs.partners[side][i] = SIZE_SINGLE;
  }
  return pairs;
}

struct keying {
  size_key_maker *make_key;
  const void *context;
  enum size_side side;
  keyed_id_vec singles;
};

static void make_keys(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  struct keying *keying = context;
  for (size_t i = begin; i < end; i++)
    keying->singles.items[i].key =
        keying->make_key(keying->context, keying->side, keying->singles.items[i].id);
}

static keyed_id_vec sort_singles(const struct env *env, const struct size_pairs *pairs,
                                 struct keying keying) {
  for (uint32_t i = 0; i < pairs->counts[keying.side]; i++)
    if (pairs->partners[keying.side][i] == SIZE_SINGLE)
      vec_push(&keying.singles, (struct keyed_id){.id = i});
  pool_for_ranges(env->pool, keying.singles.count, KEYS_PER_TASK, make_keys, &keying);
  sort_in_parallel(env->pool, keying.singles.items, keying.singles.count);
  return keying.singles;
}

static size_t count_equal(const keyed_id_vec *sorted, size_t first, uint64_t key) {
  size_t end = first;
  while (end < sorted->count && sorted->items[end].key == key)
    end++;
  return end - first;
}

void size_pairs_add(const struct env *env, struct size_pairs *pairs, size_key_maker *make_key,
                    const void *context, enum size_ties ties) {
  keyed_id_vec news = sort_singles(env, pairs, (struct keying){make_key, context, SIZE_NEW, {0}});
  keyed_id_vec olds = sort_singles(env, pairs, (struct keying){make_key, context, SIZE_BASE, {0}});
  for (size_t at = 0, old_at = 0; at < news.count && old_at < olds.count;) {
    uint64_t key = min_u64(news.items[at].key, olds.items[old_at].key);
    size_t count = count_equal(&news, at, key), old_count = count_equal(&olds, old_at, key);
    if (key && (ties == SIZE_TIES_IN_ORDER || max_u64(count, old_count) == 1))
      for (size_t i = 0; i < min_u64(count, old_count); i++)
        size_pairs_join(pairs, news.items[at + i].id, olds.items[old_at + i].id);
    at += count;
    old_at += old_count;
  }
  vec_free(&news);
  vec_free(&olds);
}

static void drop_counters(byte_vec *text) {
  size_t size = 0;
  vec_each (byte, text)
    if (!isdigit(*byte) || !size || text->items[size - 1] != '.')
      text->items[size++] = *byte;
  text->count = size;
}

uint64_t size_name_key(const char *name, enum size_leeway leeway) {
  byte_vec demangled = {0}, plain = {0};
  struct str text = demangle_into(&demangled, str_from(name));
  text.size = min_u64(text.size, COMPARED_NAME_SIZE);
  if (leeway >= SIZE_IGNORE_BAD_UTF8 && text.size) {
    json_make_valid(&plain, text);
    if (leeway >= SIZE_IGNORE_COUNTERS)
      drop_counters(&plain);
    text = (struct str){(const char *)plain.items, plain.count};
  }
  uint64_t key = hash_str(text);
  vec_free(&demangled);
  vec_free(&plain);
  return key;
}
