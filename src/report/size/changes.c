#include "report/size/changes.h"

#include "base/sort.h"
#include "base/str_map.h"

struct survey {
  const struct size_sheet *sheet;
  bool uses_base;
  struct size_changes changes;
  struct str_map section_numbers;
};

static void add_change(struct size_change *sum, const struct size_change *part) {
  sum->file = size_sum(sum->file, part->file);
  sum->memory = size_sum(sum->memory, part->memory);
}

static struct size_change named(const struct survey *survey, const char *name,
                                enum size_presence presence) {
  return (struct size_change){name, .presence = survey->uses_base ? presence : SIZE_IN_BOTH};
}

// Regions of one name, such as the gaps between sections, count as one.
static struct size_change *change_of_section(struct survey *survey,
                                             const struct size_region *region) {
  size_change_vec *sections = &survey->changes.sections;
  struct size_change own = named(survey, region->name, region->presence);
  uint32_t number =
      str_map_add(&survey->section_numbers, str_from(region->name), (uint32_t)sections->count);
  if (number == sections->count)
    vec_push(sections, own);
  else if (sections->items[number].presence != own.presence)
    sections->items[number].presence = SIZE_IN_BOTH;
  return &sections->items[number];
}

static void add_items(struct survey *survey, const struct size_region *region,
                      const struct size_share *share) {
  vec_each (item, &share->items) {
    int64_t growth = size_growth(item->size, survey->uses_base ? item->base_size : 0);
    if (!growth || item->kind > SIZE_OF_SECTION)
      continue;
    struct size_change change = named(survey, item->name,
                                      !item->base_size ? SIZE_ADDED
                                      : !item->size    ? SIZE_REMOVED
                                                       : SIZE_IN_BOTH);
    change.file = change.memory = growth;
    change.object = share->object;
    change.region = region;
    change.kind = item->kind;
    vec_push(&survey->changes.items, change);
  }
}

static void add_region(struct survey *survey, const struct size_region *region) {
  struct size_change *section = change_of_section(survey, region);
  vec_each (share, &region->shares) {
    uint64_t base_size = survey->uses_base && region->base_is_loaded ? share->base_size : 0;
    struct size_change part = {
        .file = size_growth(share->file_size, survey->uses_base ? share->base_file_size : 0),
        .memory = size_growth(region->is_loaded ? share->size : 0, base_size)};
    add_change(section, &part);
    add_change(&survey->changes.objects.items[share->object], &part);
    add_items(survey, region, share);
  }
}

static void add_references(const struct env *env, struct survey *survey) {
  const struct size_sheet *sheet = survey->sheet;
  size_change_vec *references = &survey->changes.references;
  uint32_t *numbers = arena_array(env->arena, uint32_t, sheet->objects.count); // From 1.
  for (uint32_t i = 0; i < sheet->objects.count; i++) {
    const struct size_reason *reason = &sheet->objects.items[i].reason;
    const struct size_change *member = &survey->changes.objects.items[i];
    if (member->presence != SIZE_ADDED || !reason->symbol)
      continue;
    numbers[i] = numbers[reason->object];
    if (!numbers[i]) {
      vec_push(references, (struct size_change){reason->symbol, SIZE_ADDED, .object = i});
      numbers[i] = (uint32_t)references->count;
    }
    add_change(&references->items[numbers[i] - 1], member);
    references->items[numbers[i] - 1].member_count++;
  }
}

// `keeps_empty` is for what came or went without bytes, such as a shared library.
static void rank(size_change_vec *changes, bool keeps_empty) {
  keyed_id_vec order = {0};
  for (uint32_t i = 0; i < changes->count; i++) {
    uint64_t distance = size_magnitude(size_change_amount(&changes->items[i]));
    if (distance || (keeps_empty && changes->items[i].presence != SIZE_IN_BOTH))
      vec_push(&order, (struct keyed_id){~distance, i});
  }
  sort_by_key(order.items, order.count);
  size_change_vec ranked = {0};
  vec_each (item, &order)
    vec_push(&ranked, changes->items[item->id]);
  vec_free(&order);
  vec_free(changes);
  *changes = ranked;
}

struct size_changes size_changes_list(const struct env *env, const struct size_sheet *sheet,
                                      const char *section_name, bool uses_base) {
  struct survey survey = {.sheet = sheet, .uses_base = uses_base};
  struct size_changes *changes = &survey.changes;
  vec_each (library, &sheet->libraries)
    vec_push(&changes->libraries, named(&survey, library->name, library->presence));
  for (uint32_t i = 0; i < sheet->objects.count; i++) {
    const struct size_object *object = &sheet->objects.items[i];
    vec_push(&changes->objects, named(&survey, object->name, object->presence));
    vec_last(&changes->objects)->object = i;
  }
  vec_each (region, &sheet->regions)
    if (!section_name || text_equal(region->name, section_name))
      add_region(&survey, region);
  vec_each (object, &changes->objects) {
    uint32_t library = sheet->objects.items[object->object].library;
    if (library < changes->libraries.count)
      add_change(&changes->libraries.items[library], object);
  }
  add_references(env, &survey);
  str_map_free(&survey.section_numbers);
  rank(&changes->sections, false);
  rank(&changes->libraries, !section_name);
  rank(&changes->objects, !section_name);
  rank(&changes->items, false);
  rank(&changes->references, !section_name);
  return *changes;
}

void size_changes_free(struct size_changes *changes) {
  vec_free(&changes->sections);
  vec_free(&changes->libraries);
  vec_free(&changes->objects);
  vec_free(&changes->items);
  vec_free(&changes->references);
}
