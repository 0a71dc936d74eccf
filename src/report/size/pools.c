// If an object is as large as it was, and the same parts of it are linked, it has not grown. Any
// change in its merged strings, unwind records or symbol table entries is then the doing of other
// objects or of an option. Most such changes cancel out, and the linker gets the rest.
#include "report/size/growth.h"

uint64_t *size_input_sizes(const struct env *env, const struct size_sheet *sheet) {
  uint64_t *sizes = arena_array(env->arena, uint64_t, sheet->objects.count);
  for (size_t i = 0; i < sheet->objects.count; i++)
    for (size_t cause = 0; cause < SAVING_COUNT; cause++)
      sizes[i] += sheet->objects.items[i].totals.saved[cause];
  vec_each (region, &sheet->regions)
    if (!text_equal(region->name, ".symtab") && !text_equal(region->name, ".strtab"))
      vec_each (share, &region->shares)
        sizes[share->object] += share->size;
  return sizes;
}

static bool is_pooled(const struct size_sheet *sheet, const struct size_item *item) {
  return item->is_merged || (item->kind == SIZE_OF_SECTION &&
                             str_map_find(&sheet->pooled_names, str_from(item->name)));
}

// A base does not say which symbols were merged, but one that has lost its bytes is still listed.
static void mark_lost_constants(struct size_share *share) {
  if (!share->items.count || vec_last(&share->items)->size)
    return;
  struct str_map names = {0};
  vec_each (other, &share->other_names)
    if (other->is_merged)
      str_map_add(&names, str_from(other->name), 0);
  vec_each (item, &share->items)
    item->is_merged |= !item->size && str_map_find(&names, str_from(item->name));
  str_map_free(&names);
}

// By object. Copies of an inline function differ, so its new owner may resize it and link a little
// more or less with it. That is no change while it is smaller than what moved.
static const bool *find_unchanged(const struct env *env, const struct size_sheet *sheet,
                                  const struct size_history *histories) {
  const uint64_t *input_sizes = size_input_sizes(env, sheet);
  uint64_t *changed_sizes = arena_array(env->arena, uint64_t, sheet->objects.count);
  vec_each (region, &sheet->regions)
    vec_each (share, &region->shares)
      vec_each (item, &share->items) {
        uint64_t change = size_magnitude(size_growth(item->size, item->base_size));
        changed_sizes[share->object] += change && !is_pooled(sheet, item) ? change : 0;
      }
  bool *is_unchanged = arena_array(env->arena, bool, sheet->objects.count);
  for (size_t i = 1; i < sheet->objects.count; i++)
    is_unchanged[i] = sheet->objects.items[i].presence == SIZE_IN_BOTH &&
                      input_sizes[i] == histories[i].input_size &&
                      changed_sizes[i] <= histories[i].moved_size;
  return is_unchanged;
}

static void settle_region(const struct size_sheet *sheet, struct size_region *region,
                          const bool *is_unchanged) {
  struct size_share rest = {0}, *linker_share = NULL;
  vec_each (share, &region->shares) {
    if (!share->object)
      linker_share = share;
    if (!is_unchanged[share->object])
      continue;
    vec_each (item, &share->items) {
      if (!is_pooled(sheet, item))
        continue;
      size_growth_hand_over(region, &rest, share, size_growth(item->size, item->base_size));
      item->base_size = (int64_t)item->size;
    }
  }
  if (!rest.base_size && !rest.base_file_size)
    return;
  if (!linker_share) {
    vec_push(&region->shares, (struct size_share){0});
    linker_share = vec_last(&region->shares);
  }
  size_share_add_base(linker_share, rest.base_size, rest.base_file_size);
  vec_push(&linker_share->items,
           (struct size_item){"(shared between objects)", .base_size = rest.base_size,
                              .kind = SIZE_OF_PADDING});
}

void size_growth_settle_pools(const struct env *env, struct size_sheet *sheet,
                              const struct size_history *histories) {
  vec_each (region, &sheet->regions)
    vec_each (share, &region->shares)
      mark_lost_constants(share);
  const bool *is_unchanged = find_unchanged(env, sheet, histories);
  vec_each (region, &sheet->regions)
    if (region->presence == SIZE_IN_BOTH)
      settle_region(sheet, region, is_unchanged);
}
