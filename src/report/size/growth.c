#include "report/size/growth.h"

#include "base/hash.h"
#include "base/str_map.h"
#include "report/size/pairs.h"

// An item of either side, and the share of the new sheet in which it belongs.
struct entry {
  const struct size_item *item;
  uint32_t region, share;
};

// How a pass tells items apart.
struct likeness {
  enum size_leeway leeway;
  bool needs_size, needs_share;
};

struct comparison {
  const struct env *env;
  struct size_sheet *sheet;
  const struct size_sheet *sheets[SIZE_SIDE_COUNT];
  const uint32_t *object_numbers; // By the base's number: the same object in the new sheet.
  VEC(struct entry) entries[SIZE_SIDE_COUNT];
  struct likeness likeness;
  // For the pass over aliases: the side whose items go by their twins' names, and those names.
  enum size_side renamed_side;
  struct str_map twin_numbers;
  text_vec twins;
};

static enum size_presence presence_of(const struct size_pairs *pairs, size_t index) {
  return pairs->partners[SIZE_NEW][index] == SIZE_SINGLE ? SIZE_ADDED : SIZE_IN_BOTH;
}

// ---- Libraries, objects, regions and shares ----

static const uint32_t *merge_owners(const struct comparison *comparison) {
  struct size_sheet *sheet = comparison->sheet;
  const struct size_sheet *base = comparison->sheets[SIZE_BASE];
  struct size_owner_pairs pairs = size_pair_owners(comparison->env, comparison->sheets);
  uint32_t *libraries = pairs.libraries.partners[SIZE_BASE],
           *objects = pairs.objects.partners[SIZE_BASE];
  for (size_t i = 0; i < sheet->libraries.count; i++)
    sheet->libraries.items[i].presence = presence_of(&pairs.libraries, i);
  for (size_t i = 0; i < sheet->objects.count; i++)
    sheet->objects.items[i].presence = presence_of(&pairs.objects, i);
  for (size_t i = 0; i < base->libraries.count; i++) {
    if (libraries[i] != SIZE_SINGLE)
      continue;
    libraries[i] = (uint32_t)sheet->libraries.count;
    vec_push(&sheet->libraries,
             (struct size_library){base->libraries.items[i].name, .presence = SIZE_REMOVED});
  }
  for (size_t i = 0; i < base->objects.count; i++) {
    const struct size_object *old = &base->objects.items[i];
    if (objects[i] != SIZE_SINGLE)
      continue;
    objects[i] = (uint32_t)sheet->objects.count;
    uint32_t library = old->library == SIZE_NO_LIBRARY ? SIZE_NO_LIBRARY : libraries[old->library];
    vec_push(&sheet->objects, (struct size_object){old->name, library, .presence = SIZE_REMOVED});
  }
  return objects;
}

static uint64_t region_key(const void *context, enum size_side side, uint32_t index) {
  const struct comparison *comparison = context;
  const struct size_region *region = &comparison->sheets[side]->regions.items[index];
  return hash_add_number(size_name_key(region->name, SIZE_IGNORE_BAD_UTF8),
                         comparison->likeness.needs_size ? region->size : 0);
}

static void list_items(struct comparison *comparison, enum size_side side,
                       const struct size_share *share, struct entry place) {
  vec_each (item, &share->items) {
    place.item = item;
    vec_push(&comparison->entries[side], place);
  }
}

// `share_numbers` is scratch space by object, and is left zero.
static void merge_shares(struct comparison *comparison, uint32_t region_number,
                         const struct size_region *old, uint32_t *share_numbers) {
  struct size_region *region = &comparison->sheet->regions.items[region_number];
  region->base_is_loaded = old->is_loaded;
  region->base_size = old->size;
  region->base_file_size = old->file_size;
  for (uint32_t i = 0; i < region->shares.count; i++)
    share_numbers[region->shares.items[i].object] = i + 1;
  vec_each (old_share, &old->shares) {
    uint32_t object = comparison->object_numbers[old_share->object];
    if (!share_numbers[object]) {
      vec_push(&region->shares, (struct size_share){.object = object});
      share_numbers[object] = (uint32_t)region->shares.count;
    }
    uint32_t number = share_numbers[object] - 1;
    size_share_add_base(&region->shares.items[number], (int64_t)old_share->size,
                        (int64_t)old_share->file_size);
    list_items(comparison, SIZE_BASE, old_share, (struct entry){NULL, region_number, number});
  }
  vec_each (share, &region->shares)
    share_numbers[share->object] = 0;
}

static void merge_regions(struct comparison *comparison) {
  const struct env *env = comparison->env;
  size_region_vec *regions = &comparison->sheet->regions;
  const size_region_vec *olds = &comparison->sheets[SIZE_BASE]->regions;
  struct size_pairs pairs = size_pairs_create(env, regions->count, olds->count);
  for (int pass = 0; pass < 2; pass++) {
    comparison->likeness.needs_size = !pass;
    size_pairs_add(env, &pairs, region_key, comparison, SIZE_TIES_IN_ORDER);
  }
  for (uint32_t i = 0; i < regions->count; i++) {
    struct size_region *region = &regions->items[i];
    region->presence = presence_of(&pairs, i);
    for (uint32_t number = 0; number < region->shares.count; number++)
      list_items(comparison, SIZE_NEW, &region->shares.items[number],
                 (struct entry){NULL, i, number});
  }
  uint32_t *share_numbers = arena_array(env->arena, uint32_t, comparison->sheet->objects.count);
  for (size_t i = 0; i < olds->count; i++) {
    const struct size_region *old = &olds->items[i];
    uint32_t number = pairs.partners[SIZE_BASE][i];
    if (number == SIZE_SINGLE) {
      number = (uint32_t)regions->count;
      vec_push(regions, (struct size_region){old->name, old->kind, .presence = SIZE_REMOVED});
    }
    merge_shares(comparison, number, old, share_numbers);
  }
}

// ---- Items ----

// Names such as .rodata and .L.str.1 mean nothing outside their object, but that of a section which
// is named after a C++ function does.
static bool can_move(const struct size_item *item) {
  return item->kind == SIZE_OF_SYMBOL ? !item->is_merged : strstr(item->name, "._Z") != NULL;
}

static uint64_t item_key(const void *context, enum size_side side, uint32_t index) {
  const struct comparison *comparison = context;
  const struct entry *entry = &comparison->entries[side].items[index];
  struct likeness likeness = comparison->likeness;
  if (!likeness.needs_share && side == SIZE_NEW && !can_move(entry->item))
    return 0;
  if (!likeness.needs_share && entry->item->kind != SIZE_OF_SYMBOL)
    likeness.leeway = SIZE_IGNORE_COUNTERS;
  const char *name = entry->item->name;
  const uint32_t *twin = side == comparison->renamed_side
                             ? str_map_find(&comparison->twin_numbers, str_from(name))
                             : NULL;
  uint64_t key = size_name_key(twin ? comparison->twins.items[*twin] : name, likeness.leeway);
  key = hash_add_number(key, entry->region);
  key = hash_add_number(key, likeness.needs_share ? entry->share : 0);
  return hash_add_number(key, likeness.needs_size ? entry->item->size : 0);
}

// Names need not be unique, as with a class's destructors, so those of equal size go first.
static void pair_items(struct comparison *comparison, struct size_pairs *pairs,
                       enum size_leeway leeway, bool needs_share) {
  for (int pass = 0; pass < 2; pass++) {
    comparison->likeness = (struct likeness){leeway, !pass, needs_share};
    size_pairs_add(comparison->env, pairs, item_key, comparison, SIZE_TIES_IN_ORDER);
  }
}

// Which of several aliases or folded functions owns their bytes is an accident of the link's order.
static void pair_with_twins(struct comparison *comparison, struct size_pairs *pairs,
                            enum size_side side) {
  vec_each (region, &comparison->sheets[!side]->regions)
    vec_each (share, &region->shares)
      vec_each (other, &share->other_names)
        if (other->twin) {
          str_map_add(&comparison->twin_numbers, str_from(other->name),
                      (uint32_t)comparison->twins.count);
          vec_push(&comparison->twins, other->twin);
        }
  comparison->renamed_side = side;
  pair_items(comparison, pairs, SIZE_IGNORE_BAD_UTF8, false);
  str_map_free(&comparison->twin_numbers);
  vec_free(&comparison->twins);
}

void size_growth_hand_over(const struct size_region *region, struct size_share *from,
                           struct size_share *to, int64_t size) {
  int64_t file_size =
      (int64_t)((__int128)size * region->base_file_size / max_u64(region->base_size, 1));
  size_share_add_base(from, size_growth(0, size), size_growth(0, file_size));
  size_share_add_base(to, size, file_size);
}

static void merge_items(struct comparison *comparison, struct size_history *histories) {
  struct entry *news = comparison->entries[SIZE_NEW].items,
               *olds = comparison->entries[SIZE_BASE].items;
  struct size_region *regions = comparison->sheet->regions.items;
  struct size_pairs pairs = size_pairs_create(comparison->env, comparison->entries[SIZE_NEW].count,
                                              comparison->entries[SIZE_BASE].count);
  pair_items(comparison, &pairs, SIZE_IGNORE_MANGLING, true);
  pair_items(comparison, &pairs, SIZE_IGNORE_COUNTERS, true);
  pair_items(comparison, &pairs, SIZE_IGNORE_BAD_UTF8, false);
  pair_with_twins(comparison, &pairs, SIZE_BASE);
  pair_with_twins(comparison, &pairs, SIZE_NEW);
  for (size_t i = 0; i < pairs.counts[SIZE_NEW]; i++) {
    if (pairs.partners[SIZE_NEW][i] == SIZE_SINGLE)
      continue;
    const struct entry *old = &olds[pairs.partners[SIZE_NEW][i]];
    struct size_region *region = &regions[old->region];
    writable(news[i].item)->base_size = (int64_t)old->item->size;
    struct size_share *from = &region->shares.items[old->share],
                      *to = &region->shares.items[news[i].share];
    if (from == to)
      continue;
    size_growth_hand_over(region, from, to, (int64_t)old->item->size);
    histories[from->object].moved_size += old->item->size;
    histories[to->object].moved_size += old->item->size;
  }
  // This comes last, since adding to a share moves its items.
  for (size_t i = 0; i < pairs.counts[SIZE_BASE]; i++) {
    const struct size_item *old = olds[i].item;
    if (pairs.partners[SIZE_BASE][i] == SIZE_SINGLE)
      vec_push(&regions[olds[i].region].shares.items[olds[i].share].items,
               (struct size_item){old->name, .base_size = (int64_t)old->size, .kind = old->kind});
  }
}

void size_growth_find(const struct env *env, struct size_sheet *sheet,
                      const struct size_sheet *base, const char *base_path) {
  struct comparison comparison = {.env = env, .sheet = sheet, .sheets = {sheet, base}};
  sheet->base_path = base_path;
  sheet->base_totals = base->totals;
  comparison.object_numbers = merge_owners(&comparison);
  merge_regions(&comparison);
  struct size_history *histories =
      arena_array(env->arena, struct size_history, sheet->objects.count);
  const uint64_t *input_sizes = size_input_sizes(env, base);
  for (size_t i = 0; i < base->objects.count; i++)
    histories[comparison.object_numbers[i]].input_size = input_sizes[i];
  merge_items(&comparison, histories);
  size_growth_settle_pools(env, sheet, histories);
  vec_free(&comparison.entries[SIZE_NEW]);
  vec_free(&comparison.entries[SIZE_BASE]);
}
