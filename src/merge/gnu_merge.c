#include "merge/gnu_merge.h"

#include <stdlib.h>

#include "base/sort.h"
#include "base/str_map.h"
#include "base/zeros.h"
#include "merge/split.h"

#define ENTRY_NONE UINT32_MAX

// One distinct string or constant.
struct entry {
  struct str bytes; // Of a string, without its terminator.
  uint32_t alignment;
  uint32_t host; // The entry that ends with these bytes and is kept; itself if this one is.
  struct piece_home home;
};

// The sections that share their pieces.
struct string_pool {
  const struct env *env;
  struct chunks *chunks;
  const struct keyed_id *begin, *end;
  uint32_t entry_size, alignment;
  uint32_t terminator_size;      // Zero for constants.
  VEC(struct offset_map *) maps; // By section, in the same order.
  VEC(struct entry) entries;
  struct str_map numbers; // By bytes: the entry.
  uint32_t length_mask;   // See share_tails().
};

// A last string may lack its terminator. It is given one.
static struct str piece_bytes(const struct string_pool *pool, const char *data,
                              const struct offset_map *map, uint32_t piece) {
  struct str bytes = {data + map->starts[piece], map->starts[piece + 1] - map->starts[piece]};
  size_t size = bytes.size - pool->terminator_size;
  return zeros_fill(bytes.data + size, pool->terminator_size) ? (struct str){bytes.data, size}
                                                              : bytes;
}

static uint32_t intern(struct string_pool *pool, struct entry entry) {
  uint32_t number = entry.host = (uint32_t)pool->entries.count;
  uint32_t known = str_map_add(&pool->numbers, entry.bytes, number);
  if (known != number && pool->entries.items[known].alignment >= entry.alignment)
    return known;
  vec_push(&pool->entries, entry);
  if (known != number) {
    pool->entries.items[known].host = number;
    *str_map_find(&pool->numbers, entry.bytes) = number;
  }
  return number;
}

static struct offset_map *cut_up(const struct string_pool *pool, uint32_t id, const uint8_t *data) {
  struct arena *arena = pool->env->arena;
  uint32_t size = (uint32_t)pool->chunks->sizes[id];
  struct offset_block *blocks = arena_array(arena, struct offset_block, split_block_count(size));
  uint32_t count = split_pieces(
      &(struct split){data, size, pool->entry_size, pool->terminator_size, blocks}, 0, size);
  uint32_t *starts = arena_array(arena, uint32_t, count + 1);
  split_list_starts(blocks, size, 0, count, starts);
  struct offset_map *map = arena_new(arena, struct offset_map);
  *map =
      (struct offset_map){blocks, starts, NULL, count, size, arena_array(arena, uint32_t, count)};
  return map;
}

static bool read_section(struct string_pool *pool, uint32_t id) {
  const uint8_t *data = section_bytes(pool->env, pool->chunks->sections, id);
  if (!data)
    return false;
  struct offset_map *map = cut_up(pool, id, data);
  for (uint32_t piece = 0; piece < map->piece_count; piece++) {
    uint32_t bits = pool->terminator_size ? map->starts[piece] | pool->alignment : 1;
    struct entry entry = {piece_bytes(pool, (const char *)data, map, piece), bits & -bits,
                          .home.section_id = id};
    bool is_padding = !entry.bytes.size && entry.alignment < pool->alignment;
    writable(map->home_ids)[piece] = is_padding ? ENTRY_NONE : intern(pool, entry);
  }
  vec_push(&pool->maps, map);
  chunks_set_map(pool->chunks, id, OWNER_MERGE, map);
  chunks_set_size(pool->chunks, id, OWNER_MERGE, 0);
  return true;
}

static int compare_backwards(const void *a_number, const void *b_number, void *context) {
  const struct string_pool *pool = context;
  struct str a = pool->entries.items[*(const uint32_t *)a_number].bytes;
  struct str b = pool->entries.items[*(const uint32_t *)b_number].bytes;
  int order = (int)(a.size & pool->length_mask) - (int)(b.size & pool->length_mask);
  for (size_t back = 1; !order && back <= min_u64(a.size, b.size); back++)
    order = (uint8_t)a.data[a.size - back] - (uint8_t)b.data[b.size - back];
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

static bool can_end(const struct entry *tail, const struct entry *host) {
  size_t offset = host->bytes.size - tail->bytes.size;
  return tail->bytes.size < host->bytes.size && tail->alignment <= host->alignment &&
         offset % tail->alignment == 0 &&
         memcmp(host->bytes.data + offset, tail->bytes.data, tail->bytes.size) == 0;
}

// Sorted by their reversed bytes, strings come just before those that end in them. If all are
// equally aligned, only those whose lengths differ by a multiple of that are brought together.
static void share_tails(struct string_pool *pool) {
  struct entry *entries = pool->entries.items;
  id_vec order = {0};
  bool are_alike = true;
  for (uint32_t number = 0; number < pool->entries.count; number++) {
    if (entries[number].host != number)
      continue;
    vec_push(&order, number);
    are_alike &= entries[number].alignment == entries[order.items[0]].alignment;
  }
  uint32_t alignment = entries[order.items[0]].alignment;
  pool->length_mask = are_alike && alignment > pool->entry_size ? alignment - 1 : 0;
  qsort_r(order.items, order.count, sizeof *order.items, compare_backwards, pool);
  uint32_t host = *vec_last(&order);
  for (size_t i = order.count - 1; i-- > 0;) {
    if (can_end(&entries[order.items[i]], &entries[host]))
      entries[order.items[i]].host = host;
    else
      host = order.items[i];
  }
  vec_free(&order);
}

static void place_kept_entries(struct string_pool *pool) {
  vec_each (entry, &pool->entries) {
    if (entry->host != entry - pool->entries.items)
      continue;
    uint32_t id = entry->home.section_id;
    uint32_t offset = (uint32_t)align_up(pool->chunks->sizes[id], entry->alignment);
    entry->home.offset = offset;
    chunks_set_size(pool->chunks, id, OWNER_MERGE,
                    offset + entry->bytes.size + pool->terminator_size);
  }
}

// The homes by entry, and then one for padding: any terminator.
static const struct piece_home *list_homes(struct string_pool *pool) {
  struct entry *entries = pool->entries.items;
  size_t count = pool->entries.count;
  struct piece_home *homes = arena_array(pool->env->arena, struct piece_home, count + 1);
  for (size_t number = count; number-- > 0;) {
    const struct entry *host = &entries[number];
    while (host != &entries[host->host])
      host = &entries[host->host];
    homes[number] = host->home;
    homes[number].offset += host->bytes.size - entries[number].bytes.size;
    if (host == &entries[number])
      homes[count] = (struct piece_home){host->home.section_id,
                                         host->home.offset + (uint32_t)host->bytes.size};
  }
  const uint32_t *empty = str_map_find(&pool->numbers, str_from(""));
  if (empty)
    homes[count] = homes[*empty];
  return homes;
}

// If every section was a multiple of the alignment, the one with the last entry is made so again.
static void pad_end(const struct string_pool *pool) {
  vec_each (map, &pool->maps)
    if ((*map)->input_size % pool->alignment)
      return;
  uint32_t id = vec_last(&pool->entries)->home.section_id;
  chunks_set_size(pool->chunks, id, OWNER_MERGE,
                  align_up(pool->chunks->sizes[id], pool->alignment));
}

static void merge_pool(void *context, size_t index, unsigned worker UNUSED) {
  struct string_pool *pool = (struct string_pool *)context + index;
  bool is_read = true;
  for (const struct keyed_id *member = pool->begin; is_read && member < pool->end; member++)
    is_read = read_section(pool, member->id);
  if (is_read) {
    if (pool->terminator_size)
      share_tails(pool);
    place_kept_entries(pool);
    pad_end(pool);
    const struct piece_home *homes = list_homes(pool);
    for (const struct keyed_id *member = pool->begin; member < pool->end; member++) {
      struct offset_map *map = pool->maps.items[member - pool->begin];
      map->homes = homes;
      for (uint32_t *id = writable(map->home_ids); id < map->home_ids + map->piece_count; id++)
        *id = (uint32_t)min_u64(*id, pool->entries.count);
      if (!pool->chunks->sizes[member->id])
        chunks_set_alignment(pool->chunks, member->id, OWNER_MERGE, 0);
    }
  }
  vec_free(&pool->maps);
  vec_free(&pool->entries);
  str_map_free(&pool->numbers);
}

// Merging could not keep the alignment of other entries than these.
static bool is_mergeable(const struct section *section, uint64_t alignment) {
  uint32_t size = section->entry_size;
  return size % alignment == 0 || ((section->flags & SHF_STRINGS) && !(size & (size - 1)));
}

static void keep_whole(const struct env *env, struct chunks *chunks, uint32_t id) {
  static const uint32_t start = 0;
  struct piece_home *home = arena_new(env->arena, struct piece_home);
  struct offset_map *map = arena_new(env->arena, struct offset_map);
  home->section_id = id;
  *map = (struct offset_map){NULL, &start, home, 1, (uint32_t)chunks->sizes[id], NULL};
  chunks_set_map(chunks, id, OWNER_MERGE, map);
}

static keyed_id_vec sort_by_opening(const struct section_table *sections,
                                    const gnu_opening_vec *openings, const id_vec *ids) {
  keyed_id_vec linked = gnu_openings_of_linked(openings), sorted = {0};
  vec_each (id, ids) {
    const struct keyed_id *found = sort_find(&linked, gnu_file_key(section_file(sections, *id)));
    vec_push(&sorted, (struct keyed_id){found ? found->id : UINT64_MAX, *id});
  }
  sort_by_key(sorted.items, sorted.count);
  vec_free(&linked);
  return sorted;
}

void gnu_merge_sections(const struct env *env, const gnu_opening_vec *openings,
                        const uint32_t *output_ids, const id_vec *ids, struct chunks *chunks) {
  const struct section *sections = chunks->sections->items;
  keyed_id_vec opened = sort_by_opening(chunks->sections, openings, ids), members = {0};
  vec_each (item, &opened) {
    uint32_t id = item->id;
    const struct section *section = &sections[id];
    uint64_t key = (uint64_t)output_ids[id] << 32 | (uint32_t)section->entry_size << 16 |
                   chunks->align_log2[id] << 8 | (section->flags & SHF_STRINGS);
    if (chunks->align_log2[id] < 32 && is_mergeable(section, 1U << chunks->align_log2[id]))
      vec_push(&members, (struct keyed_id){key, id});
    else
      keep_whole(env, chunks, id);
  }
  vec_free(&opened);
  sort_by_key(members.items, members.count);
  VEC(struct string_pool) pools = {0};
  vec_each (member, &members) {
    const struct section *section = &sections[member->id];
    if (member == members.items || member->key != member[-1].key)
      vec_push(&pools,
               (struct string_pool){env, chunks, member, .entry_size = section->entry_size,
                                    .alignment = 1U << chunks->align_log2[member->id],
                                    .terminator_size =
                                        section->flags & SHF_STRINGS ? section->entry_size : 0});
    vec_last(&pools)->end = member + 1;
  }
  pool_for(env->pool, pools.count, merge_pool, pools.items);
  vec_free(&pools);
  vec_free(&members);
}

// A piece that repeats or ends another of its section writes the same bytes again.
void gnu_merge_write(const struct env *env, const struct chunks *chunks, uint32_t section_id,
                     uint8_t *out) {
  const struct offset_map *map = chunks->maps[section_id];
  const uint8_t *data = section_bytes(env, chunks->sections, section_id);
  for (uint32_t piece = 0; data && piece < map->piece_count; piece++) {
    const struct piece_home *home = offset_map_home(map, piece);
    uint32_t start = map->starts[piece];
    uint32_t end = piece + 1 < map->piece_count ? map->starts[piece + 1] : map->input_size;
    if (home->section_id == section_id)
      memcpy(out + home->offset, data + start, end - start);
  }
}
