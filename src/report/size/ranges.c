#include "report/size/ranges.h"

#include "base/demangle.h"
#include "options/options.h"

struct range_list {
  const struct env *env;
  const struct image *image;
  size_range_vec ranges;
  byte_vec scratch;
};

void size_range_set_name(const struct env *env, struct size_range *range, const char *name,
                         byte_vec *scratch) {
  struct str shown = env->run->demangle ? demangle_into(scratch, str_from(name)) : str_from(name);
  range->name = shown.data == name ? name : str_to_text(env->arena, shown);
  range->mangled = shown.data == name ? NULL : name;
}

static void add_range(struct range_list *list, const struct symbol *symbol,
                      const struct elf_symbol *record, const char *name, bool has_lost) {
  const struct image *image = list->image;
  uint32_t home_id = chunks_live_id(image->chunks, symbol->section_id);
  if (!size_is_present(image, home_id))
    return;
  const struct offset_map *map = image->chunks->maps[home_id];
  if (map && record->size)
    home_id = offset_map_find(map, symbol->value).home->section_id;
  unsigned binding = elf_symbol_binding(record);
  struct size_range range = {
      .section_id = symbol->section_id,
      .home_id = home_id,
      .offset = image_symbol_addr(image, symbol) - image_addr(image, home_id),
      .size = record->size ? image_symbol_entry(image, symbol, record).record.size : 0,
      .rank = binding == STB_LOCAL ? 2 : binding == STB_WEAK,
      .has_lost = has_lost};
  size_range_set_name(list->env, &range, name, &list->scratch);
  vec_push(&list->ranges, range);
}

// Local symbols with neither a size nor a type are branch labels and mapping symbols.
static bool is_worth_naming(const struct elf_symbol *record) {
  unsigned type = elf_symbol_type(record);
  return type != STT_SECTION &&
         (record->size || type != STT_NOTYPE || elf_symbol_binding(record) != STB_LOCAL);
}

// A weak definition that lost still has its bytes, so this reads the file's own records.
static void add_definitions(struct range_list *list, uint32_t file_id) {
  const struct image *image = list->image;
  const struct input_file *file = image->sections->inputs.items[file_id];
  for (uint32_t index = 1; index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    if (record->section_index == SHN_UNDEF || !is_worth_naming(record))
      continue;
    struct symbol winner = symbol_of_file(image->symbols, file_id, index);
    struct symbol symbol =
        input_symbol_is_common(record) ? winner : symbol_of_local(image->sections, file_id, index);
    if (symbol.kind == SYMBOL_IN_SECTION && symbol.file_id == file_id)
      add_range(list, &symbol, record, input_file_symbol_name(file, index),
                winner.file_id != file_id);
  }
}

static bool is_copied(const void *symbols, uint32_t id) {
  const struct symbol *symbol = &((const struct symbol_table *)symbols)->items[id];
  return symbol->kind == SYMBOL_IN_SECTION && symbol->file_id &&
         (symbol->section_id == SYNTHETIC_COPIES || symbol->section_id == SYNTHETIC_COPIES_RELRO);
}

static void add_copies(struct range_list *list) {
  const struct symbol_table *symbols = list->image->symbols;
  id_vec ids = symbol_select(list->env, symbols, is_copied, symbols);
  vec_each (id, &ids)
    add_range(list, &symbols->items[*id], symbol_record(symbols, *id),
              str_to_text(list->env->arena, symbol_name(symbols, *id)), false);
  vec_free(&ids);
}

static size_range_vec in_order(const size_range_vec *ranges) {
  keyed_id_vec order = {0};
  for (uint32_t i = 0; i < ranges->count; i++)
    vec_push(&order, (struct keyed_id){~ranges->items[i].size << 2 | ranges->items[i].rank, i});
  sort_by_key(order.items, order.count);
  vec_each (item, &order)
    item->key = ranges->items[item->id].offset;
  sort_by_key(order.items, order.count);
  vec_each (item, &order)
    item->key = ranges->items[item->id].section_id;
  sort_by_key(order.items, order.count);
  size_range_vec sorted = {0};
  vec_reserve(&sorted, order.count);
  vec_each (item, &order)
    vec_push(&sorted, ranges->items[item->id]);
  vec_free(&order);
  return sorted;
}

size_range_vec size_ranges_list(const struct env *env, const struct image *image,
                                uint32_t file_id) {
  struct range_list list = {.env = env, .image = image};
  if (!file_id)
    add_copies(&list);
  else if (image->sections->objects[file_id].ids)
    add_definitions(&list, file_id);
  size_range_vec sorted = list.ranges.count ? in_order(&list.ranges) : (size_range_vec){0};
  vec_free(&list.ranges);
  vec_free(&list.scratch);
  return sorted;
}

size_t size_ranges_find(const size_range_vec *ranges, uint32_t section_id, uint64_t offset) {
  size_t low = 0, high = ranges->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    const struct size_range *range = &ranges->items[middle];
    if (range->section_id != section_id ? range->section_id < section_id : range->offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
