#include "output/values.h"

enum { SYMBOLS_PER_TASK = 8192, GATHER_SLACK = 3 };

struct computing {
  const struct tables *tables;
  struct global_values result;
};

static void compute_range(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  const struct computing *computing = context;
  const struct image *image = &computing->tables->image;
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    const struct symbol *symbol = &image->symbols->items[id];
    computing->result.values[id] = plt_symbol_value(image, &computing->tables->plt, id);
    if (symbol->kind == SYMBOL_IN_SECTION && !image->extents->is_live[symbol->section_id])
      computing->result.kinds[id] = VALUE_DEAD;
  }
}

struct global_values values_of_globals(const struct env *env, const struct tables *tables) {
  uint32_t count = tables->image.symbols->count;
  struct computing computing = {
      tables, {arena_array(env->arena, uint64_t, count), arena_array(env->arena, uint8_t, count)}};
  pool_for_ranges(env->pool, count, SYMBOLS_PER_TASK, compute_range, &computing);
  return computing.result;
}

static void fill_locals(const struct image *image, uint32_t file_id,
                        const struct value_scratch *out) {
  const struct input_file *file = image->sections->inputs.items[file_id];
  const uint32_t *section_ids = image->sections->files[file_id].ids;
  const struct extents *extents = image->extents;
  out->values.items[0] = 0;
  out->kinds.items[0] = VALUE_PLAIN;
  for (uint32_t index = 1; index < file->first_global; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    uint32_t id = section_ids[input_file_symbol_section(file, index)];
    uint64_t value = record->value;
    enum value_kind kind = VALUE_PLAIN;
    if (extents->maps[id] && elf_symbol_type(record) == STT_SECTION) {
      kind = VALUE_PIECEWISE;
      out->maps.items[index] = extents->maps[id];
    } else if (record->section_index != SHN_ABS) {
      kind = extents->is_live[id] ? VALUE_PLAIN : VALUE_DEAD;
      value = placement_addr(image->placement, extents, id, value);
    }
    out->values.items[index] = value;
    out->kinds.items[index] = (uint8_t)kind;
  }
}

struct value_table values_of_file(const struct image *image, const struct global_values *globals,
                                  uint32_t file_id, struct value_scratch *scratch) {
  const struct input_file *file = image->sections->inputs.items[file_id];
  uint64_t *values = vec_reserve(&scratch->values, file->symbol_count);
  uint8_t *kinds = vec_reserve(&scratch->kinds, file->symbol_count + GATHER_SLACK);
  vec_reserve(&scratch->maps, file->symbol_count);
  scratch->kinds_with_folds.count = 0;
  fill_locals(image, file_id, scratch);

  const uint32_t *local_ids = image->scan->local_ids[file_id];
  for (uint32_t index = 0; local_ids && index < file->first_global; index++)
    if (local_ids[index] && kinds[index] != VALUE_PIECEWISE)
      values[index] = globals->values[local_ids[index]];
  const uint32_t *ids = image->symbols->global_ids[file_id];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++, ids++) {
    values[index] = globals->values[*ids];
    kinds[index] = globals->kinds[*ids];
  }
  return (struct value_table){values,
                              kinds,
                              scratch->maps.items,
                              image->placement->addrs,
                              file->symbols,
                              file->symbol_count};
}

const uint8_t *values_kinds_with_folds(const struct image *image, uint32_t file_id,
                                       struct value_scratch *scratch) {
  if (scratch->kinds_with_folds.count)
    return scratch->kinds_with_folds.items;
  uint32_t count = image->sections->inputs.items[file_id]->symbol_count;
  uint8_t *kinds = vec_extend(&scratch->kinds_with_folds, count + GATHER_SLACK);
  memcpy(kinds, scratch->kinds.items, count);
  for (uint32_t index = 0; index < count; index++)
    if (kinds[index] == VALUE_DEAD &&
        image->extents->stand_ins[symbol_of_file(image->symbols, file_id, index).section_id])
      kinds[index] = VALUE_PLAIN;
  return kinds;
}

void values_free_scratch(struct value_scratch *scratch) {
  vec_free(&scratch->values);
  vec_free(&scratch->kinds);
  vec_free(&scratch->kinds_with_folds);
  vec_free(&scratch->maps);
}
