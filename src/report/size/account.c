// Each object accounts for its own sections, on any thread. The linker then gets what is left of
// each region, so that the sums are right whatever a script or a target has added.
#include "report/size/account.h"

#include "base/number_map.h"
#include "options/options.h"
#include "report/size/ranges.h"

struct placed_share {
  struct size_share share;
  uint32_t output_id;
};

struct thunk_run {
  uint64_t size;
  uint32_t output_id;
};

// The accounts of one file.
struct ledger {
  uint32_t object;
  size_range_vec ranges;
  VEC(struct placed_share) shares;
  struct number_map share_numbers; // By output id, from 1.
  VEC(struct thunk_run) thunks;    // After the file's sections. They count as the linker's.
};

struct accounting {
  const struct env *env;
  const struct image *image;
  const struct symtab *symtab;
  struct size_sheet *sheet;
  struct ledger *ledgers;    // By file id.
  struct str_map output_ids; // By the name of a section in a group: where it goes.
};

// The pointer holds until the next call.
static struct size_share *share_in(struct ledger *ledger, uint32_t output_id) {
  uint32_t number =
      number_map_add(&ledger->share_numbers, output_id, (uint32_t)ledger->shares.count + 1);
  if (number > ledger->shares.count)
    vec_push(&ledger->shares, (struct placed_share){{.object = ledger->object}, output_id});
  return &ledger->shares.items[number - 1].share;
}

static void add_item(struct ledger *ledger, uint32_t output_id, struct size_item item) {
  if (!item.size)
    return;
  struct size_share *share = share_in(ledger, output_id);
  struct size_item *last = share->items.count ? vec_last(&share->items) : NULL;
  if (last && last->kind == item.kind &&
      text_equal(last->mangled ? last->mangled : last->name,
                 item.mangled ? item.mangled : item.name))
    last->size += item.size;
  else
    vec_push(&share->items, item);
  share->size += item.size;
}

static void add_unnamed(struct ledger *ledger, uint32_t output_id, const char *section_name,
                        uint64_t size) {
  add_item(ledger, output_id,
           (struct size_item){.name = section_name, .size = size, .kind = SIZE_OF_SECTION});
}

// ---- What was left out ----

static enum size_saving saving_of_absent(const struct accounting *accounting, uint32_t id) {
  const struct chunks *chunks = accounting->image->chunks;
  if (chunks->leader_ids[id])
    return SAVED_BY_ICF;
  const struct section *section = &accounting->image->sections->items[id];
  if (chunks->leader_ids[section->linked_id])
    return SAVED_BY_ICF;
  bool was_collectable = section_is_loaded(section) || section->linked_id;
  return accounting->env->options->sections.gc_sections && was_collectable &&
                 !chunks_has(chunks, id) && accounting->image->matches->output_ids[id]
             ? SAVED_BY_GC
             : SAVED_BY_DISCARDING;
}

static enum size_saving saving_of_present(const struct section *section) {
  if (section->kind == SECTION_MERGEABLE)
    return SAVED_BY_MERGING;
  if (section_is_unwind_table(section) || section->linked_id)
    return SAVED_BY_UNWIND_TRIMMING;
  return section->flags & SHF_EXECINSTR ? SAVED_BY_SHRINKING : SAVED_BY_DISCARDING;
}

// `output_id` is where the bytes would have gone, or 0.
static void add_saving(const struct accounting *accounting, struct ledger *ledger,
                       uint32_t output_id, enum size_saving cause, uint64_t size) {
  accounting->sheet->objects.items[ledger->object].totals.saved[cause] += size;
  if (output_id && size)
    share_in(ledger, output_id)->saved[cause] += size;
}

// A COMDAT copy that lost was never matched. It would have gone where its namesake did.
static void note_section_names(struct accounting *accounting) {
  const struct section_table *sections = accounting->image->sections;
  for (uint32_t id = SYNTHETIC_SYMTAB; id < sections->count; id++) {
    const struct section *section = &sections->items[id];
    if (section->kind == SECTION_UNUSED)
      continue;
    if (section->flags & SHF_GROUP)
      str_map_add(&accounting->output_ids, str_from(section->name),
                  accounting->image->matches->output_ids[id]);
    if (id < SYNTHETIC_COUNT || section->kind == SECTION_MERGEABLE ||
        section_is_unwind_table(section))
      str_map_add(&accounting->sheet->pooled_names, str_from(section->name), 0);
  }
}

// Counts the input sections without an id: losing COMDAT copies, and stripped or consumed sections.
static void count_unnumbered(const struct accounting *accounting, uint32_t file_id) {
  const struct section_table *sections = accounting->image->sections;
  const struct input_file *file = sections->inputs.items[file_id];
  for (uint32_t index = 1; index < file->section_count; index++) {
    const struct elf_section *header = &file->sections[index];
    bool has_contents = (header->flags & SHF_ALLOC) || header->type == SHT_PROGBITS;
    if (sections->objects[file_id].ids[index] || !has_contents)
      continue;
    bool is_stripped =
        !(header->flags & SHF_ALLOC) && accounting->env->options->debug.strip != STRIP_NONE;
    bool has_lost = (header->flags & SHF_GROUP) && !is_stripped;
    const uint32_t *output_id =
        has_lost
            ? str_map_find(&accounting->output_ids, str_from(input_file_section_name(file, index)))
            : NULL;
    add_saving(accounting, &accounting->ledgers[file_id], output_id ? *output_id : 0,
               has_lost ? SAVED_BY_COMDAT : SAVED_BY_DISCARDING, header->size);
  }
}

// ---- Symbols that own no byte ----

// The item that has the bytes of a symbol whose own copy was not kept.
static const char *find_twin(const struct accounting *accounting, const struct size_range *range) {
  const struct section *home = &accounting->image->sections->items[range->home_id];
  const size_range_vec *ranges = &accounting->ledgers[home->file_id].ranges;
  size_t at = size_ranges_find(ranges, range->home_id, range->offset);
  const struct size_range *twin = at < ranges->count ? &ranges->items[at] : NULL;
  return twin && twin->section_id == range->home_id && twin->home_id == range->home_id &&
                 twin->offset == range->offset && twin->size
             ? twin->name
             : home->name;
}

// `cover` is the symbol of its own section in which it lies, or NULL.
static void add_other_name(const struct accounting *accounting, struct ledger *ledger,
                           const struct size_range *range, const char *cover) {
  if (range->has_lost || !*range->name)
    return;
  const struct image *image = accounting->image;
  struct size_other_name other = {
      .name = range->name,
      .mangled = range->mangled,
      .twin = cover,
      .twin_object = accounting->ledgers[image->sections->items[range->home_id].file_id].object,
      .kind = cover ? SIZE_NAME_ALIAS : SIZE_NAME_LABEL,
      .is_merged = image->sections->items[range->section_id].kind == SECTION_MERGEABLE,
      .size = range->size};
  if (range->home_id != range->section_id) {
    other.kind = SIZE_NAME_FOLDED;
    other.twin = find_twin(accounting, range);
  }
  struct size_share *share = share_in(ledger, image->placement->output_ids[range->home_id]);
  vec_push(&share->other_names, other);
}

static bool is_made_by_linker(const void *symbols, uint32_t id) {
  const struct symbol *symbol = &((const struct symbol_table *)symbols)->items[id];
  return !symbol->file_id && (symbol->kind == SYMBOL_IN_SECTION || symbol->kind >= SYMBOL_ASSIGNED);
}

// Such as _end, and what a script or --defsym assigns.
static void add_linker_labels(const struct accounting *accounting) {
  const struct env *env = accounting->env;
  const struct symbol_table *symbols = accounting->image->symbols;
  id_vec ids = symbol_select(env, symbols, is_made_by_linker, symbols);
  byte_vec scratch = {0};
  vec_each (id, &ids) {
    struct size_range range;
    size_range_set_name(env, &range, str_to_text(env->arena, symbol_name(symbols, *id)), &scratch);
    struct size_share *share =
        share_in(accounting->ledgers,
                 placement_symbol_output_id(accounting->image->placement, &symbols->items[*id]));
    vec_push(&share->other_names,
             (struct size_other_name){range.name, range.mangled, .kind = SIZE_NAME_LABEL});
  }
  vec_free(&scratch);
  vec_free(&ids);
}

// ---- Sections ----

// A byte goes to the first symbol that covers it. A symbol is limited by the bytes that are left,
// not by the section's end, since a Thumb function's value is one too high.
static void divide_section(const struct accounting *accounting, struct ledger *ledger, uint32_t id,
                           uint64_t size) {
  uint32_t output_id = accounting->image->placement->output_ids[id];
  const struct section *section = &accounting->image->sections->items[id];
  uint64_t covered = 0, left = size;
  const char *owner = NULL;
  for (size_t at = size_ranges_find(&ledger->ranges, id, 0);
       at < ledger->ranges.count && ledger->ranges.items[at].section_id == id; at++) {
    const struct size_range *range = &ledger->ranges.items[at];
    bool is_inside = range->home_id == id && range->offset < size;
    uint64_t end = is_inside ? range->offset + min_u64(range->size, size) : 0;
    uint64_t taken = min_u64(left, end - min_u64(end, max_u64(covered, range->offset)));
    if (!taken) {
      add_other_name(accounting, ledger, range, range->offset < covered ? owner : NULL);
      continue;
    }
    add_item(ledger, output_id,
             (struct size_item){range->name, range->mangled, taken, .kind = SIZE_OF_SYMBOL,
                                .is_merged = section->kind == SECTION_MERGEABLE});
    owner = range->name;
    covered = end;
    left -= taken;
  }
  add_unnamed(ledger, output_id, section->name, left);
}

static void account_section(const struct accounting *accounting, struct ledger *ledger,
                            uint32_t id) {
  const struct image *image = accounting->image;
  const struct section *section = &image->sections->items[id];
  uint32_t output_id = image->placement->output_ids[id];
  uint64_t size = chunks_span(image->chunks, id);
  if (!size_is_present(image, id)) {
    add_saving(accounting, ledger, image->matches->output_ids[id], saving_of_absent(accounting, id),
               section->size);
    size = 0;
  } else if (size < section->size) {
    add_saving(accounting, ledger, output_id, saving_of_present(section), section->size - size);
  } else if (size > section->size && section_is_plain_code(section) && !image->chunks->maps[id]) {
    vec_push(&ledger->thunks, (struct thunk_run){size - section->size, output_id});
    size = section->size;
  }
  divide_section(accounting, ledger, id, size);
}

// How much of the symbol table's sections lists the symbols of files `begin` to `end` - 1.
static uint64_t listed_size(const struct accounting *accounting, enum synthetic_id id,
                            uint32_t begin, uint32_t end) {
  if (!size_is_present(accounting->image, id))
    return 0;
  struct cursor from = symtab_start(accounting->symtab, begin),
                to = symtab_start(accounting->symtab, end);
  if (id == SYNTHETIC_STRTAB)
    return to.at[SYMTAB_NAME_BYTES] - from.at[SYMTAB_NAME_BYTES];
  uint64_t count = (to.at[SYMTAB_LOCALS] - from.at[SYMTAB_LOCALS]) +
                   (to.at[SYMTAB_GLOBALS] - from.at[SYMTAB_GLOBALS]);
  return id == SYNTHETIC_SYMTAB ? count * elf_symbol_size(accounting->env->target->format) : 0;
}

static void list_ranges(void *context, size_t file_id, unsigned worker UNUSED) {
  const struct accounting *accounting = context;
  accounting->ledgers[file_id].ranges =
      size_ranges_list(accounting->env, accounting->image, (uint32_t)file_id);
}

static void account_object(void *context, size_t file_id, unsigned worker UNUSED) {
  const struct accounting *accounting = context;
  const struct image *image = accounting->image;
  const struct object *object = &image->sections->objects[file_id];
  struct ledger *ledger = &accounting->ledgers[file_id];
  if (!file_id || !object->ids)
    return;
  for (uint32_t id = object->first_id; id < object->end_id; id++)
    if (image->sections->items[id].kind != SECTION_UNUSED)
      account_section(accounting, ledger, id);
  for (enum synthetic_id id = SYNTHETIC_SYMTAB; id < SYNTHETIC_COUNT; id++)
    add_unnamed(ledger, image->placement->output_ids[id], image->sections->items[id].name,
                listed_size(accounting, id, file_id, file_id + 1));
  count_unnumbered(accounting, file_id);
}

static void account_linker(const struct accounting *accounting) {
  const struct image *image = accounting->image;
  uint32_t file_count = image->sections->inputs.count;
  struct ledger *ledger = accounting->ledgers;
  for (enum synthetic_id id = SECTION_NONE + 1; id < SYNTHETIC_COUNT; id++) {
    uint64_t given = id >= SYNTHETIC_SYMTAB ? listed_size(accounting, id, 1, file_count) : 0;
    if (size_is_present(image, id))
      divide_section(accounting, ledger, id, chunks_span(image->chunks, id) - given);
  }
  for (uint32_t file_id = 1; file_id < file_count; file_id++)
    vec_each (run, &accounting->ledgers[file_id].thunks)
      add_unnamed(ledger, run->output_id, "(thunks)", run->size);
  add_linker_labels(accounting);
}

// ---- Regions ----

static void close_ledgers(const struct accounting *accounting) {
  struct size_region **by_output = arena_array(accounting->env->arena, struct size_region *,
                                               accounting->image->placement->output_count);
  vec_each (region, &accounting->sheet->regions)
    by_output[region->output_id] = region->output_id ? region : NULL;
  for (uint32_t file_id = 0; file_id < accounting->image->sections->inputs.count; file_id++) {
    struct ledger *ledger = &accounting->ledgers[file_id];
    vec_each (placed, &ledger->shares) {
      if (by_output[placed->output_id])
        vec_push(&by_output[placed->output_id]->shares, placed->share);
      else
        size_share_free(&placed->share);
    }
    vec_free(&ledger->shares);
    vec_free(&ledger->ranges);
    vec_free(&ledger->thunks);
    number_map_free(&ledger->share_numbers);
  }
}

static void give_rest_to_linker(struct size_region *region) {
  uint64_t rest = region->size;
  vec_each (share, &region->shares)
    rest -= min_u64(rest, share->size);
  if (!rest)
    return;
  if (!region->shares.count || region->shares.items->object) {
    vec_push(&region->shares, (struct size_share){0});
    memmove(region->shares.items + 1, region->shares.items,
            (region->shares.count - 1) * sizeof(struct size_share));
    *region->shares.items = (struct size_share){0};
  }
  struct size_share *share = region->shares.items;
  vec_push(&share->items,
           (struct size_item){.name = region->output_id ? "(padding)" : region->name,
                              .size = rest,
                              .kind = region->output_id ? SIZE_OF_PADDING : region->kind});
  share->size += rest;
}

// Divides a region's bytes in the file among the objects in proportion. Rounding the running total,
// and not each part, makes the parts add up.
static void share_file_bytes(struct size_region *region) {
  uint64_t size = 0, file_size = 0;
  vec_each (share, &region->shares) {
    size += share->size;
    uint64_t end =
        (uint64_t)((unsigned __int128)size * region->file_size / max_u64(region->size, 1));
    share->file_size = end - file_size;
    file_size = end;
  }
}

void size_account(const struct env *env, const struct tables *tables,
                  const uint32_t *object_numbers, struct size_sheet *sheet) {
  uint32_t file_count = tables->image.sections->inputs.count;
  struct accounting accounting = {env, &tables->image, &tables->symtab, sheet,
                                  .ledgers = arena_array(env->arena, struct ledger, file_count)};
  for (uint32_t file_id = 0; file_id < file_count; file_id++)
    accounting.ledgers[file_id].object = object_numbers[file_id];
  note_section_names(&accounting);
  // A folded symbol looks for its twin in another file, so all ranges are listed first.
  pool_for(env->pool, file_count, list_ranges, &accounting);
  pool_for(env->pool, file_count, account_object, &accounting);
  account_linker(&accounting);
  close_ledgers(&accounting);
  str_map_free(&accounting.output_ids);
  vec_each (region, &sheet->regions) {
    give_rest_to_linker(region);
    share_file_bytes(region);
  }
  size_sheet_add_up(sheet);
}
