#include "relink/names.h"

#include "base/atomic.h"
#include "model/candidate.h"
#include "scan/referents.h"

enum { NAMES_PER_TASK = 8192, LEAST_SPARE_COUNT = 4096, SLOT_BATCH_SIZE = 32 };
// The indices of the counts in a `struct cursor`.
enum { RECORDS, ENTRIES, SLOTS };

// A hash table of names. A slot is 0, or has 32 bits of a name's hash above its number.
struct slots {
  uint64_t *items;
  uint64_t count;
};

static uint64_t first_slot(uint64_t count, XXH128_hash_t hash) {
  return (hash.high64 & UINT32_MAX) * count >> 32;
}

static uint64_t next_slot(uint64_t count, uint64_t index) {
  return index + 1 == count ? 0 : index + 1;
}

static uint64_t slot_for(XXH128_hash_t hash, uint32_t number) {
  return hash.high64 >> 32 << 32 | number;
}

static void add_slot(struct slots slots, XXH128_hash_t hash, uint32_t number) {
  uint64_t index = first_slot(slots.count, hash), slot = slot_for(hash, number);
  for (uint64_t held = 0;
       !relaxed_compare_exchange(&slots.items[index], &held, slot) && held != slot; held = 0)
    index = next_slot(slots.count, index);
}

struct storing {
  const struct tables *tables;
  uint64_t entry_addr;
  uint32_t *numbers, *got_relocs; // By symbol id.
  struct name_record *records;    // NULL while they are counted.
  struct entries_record *entries;
  struct slots slots;
};

static const struct symbol *symbol_at(const struct symbol_table *symbols, uint32_t id) {
  return &symbols->items[id < symbols->count ? id : SYMBOL_NONE];
}

static bool is_in_library(const struct symbol_table *symbols, const struct symbol *symbol) {
  return symbol->kind > SYMBOL_UNDEFINED &&
         symbols->sections->inputs.items[symbol->file_id]->kind == FILE_SHARED;
}

static uint32_t dynsym_index_of(const struct tables *tables, uint32_t id) {
  return tables->dynsym.indices ? tables->dynsym.indices[id] : 0;
}

static bool has_entries(const struct tables *tables, uint32_t id) {
  const struct symbol_table *symbols = tables->image.symbols;
  return id < symbols->count && (tables->image.needs->of[id] || dynsym_index_of(tables, id) ||
                                 is_in_library(symbols, &symbols->items[id]));
}

void names_note_place(const struct image *image, const struct symbol *symbol,
                      struct name_record *record) {
  bool is_live = image_holds(image, symbol);
  record->addr = is_live ? image_symbol_addr(image, symbol) : 0;
  record->traits = (record->traits & ~NAME_IS_LIVE) | (is_live ? NAME_IS_LIVE : 0);
}

bool names_is_foreign(const struct tables *tables, const struct symbol *symbol) {
  if (symbol->kind == SYMBOL_COMMON || (symbol->kind == SYMBOL_ABSOLUTE && symbol->file_id))
    return true;
  if (symbol->kind != SYMBOL_IN_SECTION || symbol->type == STT_FUNC || symbol->type == STT_TLS)
    return false;
  const struct target *target = tables->env->target;
  const struct section *section = &tables->image.sections->items[symbol->section_id];
  return (section->flags & (SHF_TLS | target->sections.large_flag)) ||
         referents_may_be_odd(target, section, symbol);
}

static struct name_record describe(const struct storing *storing, uint32_t id) {
  const struct image *image = &storing->tables->image;
  const struct name *name = &image->symbols->names->names[id];
  const struct symbol *symbol = symbol_at(image->symbols, id);
  struct name_record record = {.file_id = symbol->kind > SYMBOL_UNDEFINED ? symbol->file_id : 0,
                               .first_wanter = UINT32_MAX,
                               .group_owner = name->group_owner,
                               .flags = symbol->flags,
                               .kind = symbol->kind,
                               .type = symbol->type,
                               .binding = symbol->binding,
                               .visibility = symbol->visibility};
  if (symbol_is_defined(symbol))
    names_note_place(image, symbol, &record);
  bool is_merged = symbol->kind == SYMBOL_UNUSED && name->best_candidate != UINT64_MAX;
  bool is_entry = symbol_is_defined(symbol) && record.addr == storing->entry_addr;
  bool owns_visibility =
      !symbol->visibility ||
      (record.file_id &&
       elf_symbol_visibility(symbol_record(image->symbols, id)) == symbol->visibility);
  record.traits |= (name->member_id != UINT32_MAX ? NAME_IN_MEMBER : 0) |
                   ((symbol->flags & SYMBOL_IS_ROOT) || is_entry ? NAME_IS_PINNED : 0) |
                   ((name->flags & NAME_IS_WRAPPED) || is_merged ? NAME_IS_DELICATE : 0) |
                   (names_is_foreign(storing->tables, symbol) ? NAME_IS_FOREIGN : 0) |
                   (owns_visibility ? NAME_OWNS_VISIBILITY : 0) |
                   (symbol->processor_marks ? NAME_HAS_MARK : 0);
  return record;
}

static struct entries_record describe_entries(const struct storing *storing, uint32_t id) {
  const struct tables *tables = storing->tables;
  return (struct entries_record){tables->image.symbols->items[id].index,
                                 dynsym_index_of(tables, id),
                                 tables->plt.numbers[id],
                                 tables->got.first_words[id],
                                 storing->got_relocs[id],
                                 tables->image.needs->of[id]};
}

static void store_name(const struct storing *storing, uint32_t id, XXH128_hash_t hash,
                       struct cursor *next) {
  const struct symbol_table *symbols = storing->tables->image.symbols;
  bool has_record = (symbol_at(symbols, id)->flags & SYMBOL_IN_OBJECT) ||
                    symbols->names->names[id].group_owner != UINT32_MAX;
  uint32_t number = has_record ? (uint32_t)next->at[RECORDS]++ : NAME_RESERVED;
  uint32_t entries =
      has_record && has_entries(storing->tables, id) ? (uint32_t)next->at[ENTRIES]++ : 0;
  next->at[SLOTS]++;
  if (!storing->records)
    return;
  add_slot(storing->slots, hash, number);
  if (!has_record)
    return;
  storing->numbers[id] = number;
  storing->records[number] = describe(storing, id);
  storing->records[number].hash = hash.low64;
  storing->records[number].entries = entries;
  if (entries)
    storing->entries[entries] = describe_entries(storing, id);
}

// Names are hashed in batches, and their slots prefetched, so that the cache misses overlap.
static void store_range(void *context, size_t begin, size_t end, struct cursor *next) {
  const struct storing *storing = context;
  const struct symbol_table *symbols = storing->tables->image.symbols;
  const struct name *names = symbols->names->names;
  for (size_t first = begin; first < end; first += SLOT_BATCH_SIZE) {
    XXH128_hash_t hashes[SLOT_BATCH_SIZE] = {0};
    size_t count = min_u64(end - first, SLOT_BATCH_SIZE);
    for (size_t i = 0; storing->records && i < count; i++) {
      __builtin_prefetch(names[min_u64(first + i + SLOT_BATCH_SIZE, end - 1)].data);
      hashes[i] = name_wide_hash(name_text(&names[first + i]));
      __builtin_prefetch(&storing->slots.items[first_slot(storing->slots.count, hashes[i])]);
    }
    for (uint32_t id = (uint32_t)first; id < first + count; id++)
      if (names[id].data && !(symbol_at(symbols, id)->flags & SYMBOL_IS_FILE_LOCAL))
        store_name(storing, id, hashes[id - first], next);
  }
}

static uint32_t *number_got_relocs(const struct tables *tables) {
  const struct env *env = tables->env;
  uint32_t *numbers = arena_array(env->arena, uint32_t, tables->image.symbols->count), count = 0;
  if (!dynamic_relocs_lists_got(tables))
    return numbers;
  vec_each (word, &tables->got.words)
    if (word->reloc_type && word->reloc_type == env->target->dynamic.relative)
      numbers[word->symbol_id] = ++count;
  return numbers;
}

// Whether a warning is due depends on how an object uses the symbol, which a relink does not check.
static void note_warned_names(const struct storing *storing, uint32_t file_id) {
  const struct symbol_table *symbols = storing->tables->image.symbols;
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  if (file->kind != FILE_SHARED && !symbols->sections->objects[file_id].has_link_warnings)
    return;
  for (uint32_t index = 1; index < file->section_count; index++) {
    const char *name = text_after(input_file_section_name(file, index), ".gnu.warning.");
    uint32_t id = name ? symbol_find(symbols, str_from(name)) : SYMBOL_NONE;
    if (id && (file->kind != FILE_SHARED || symbols->items[id].file_id == file_id))
      storing->records[storing->numbers[id]].traits |= NAME_IS_DELICATE;
  }
}

static void note_special_names(const struct storing *storing) {
  const struct tables *tables = storing->tables;
  const struct symbol_table *symbols = tables->image.symbols;
  const struct dynamic_options *options = &tables->env->options->dynamic;
  struct name_record *records = storing->records;
  vec_each (lookup, &symbols->names->lookups->all) {
    if (!lookup->id)
      add_slot(storing->slots, lookup->hash, NAME_RESERVED);
    records[storing->numbers[lookup->id]].traits |= NAME_LOOKED_UP;
  }
  records[storing->numbers[symbol_find(symbols, str_from(options->init))]].traits |= NAME_IS_PINNED;
  records[storing->numbers[symbol_find(symbols, str_from(options->fini))]].traits |= NAME_IS_PINNED;
  // The order of these slots follows that of the defining object's symbols.
  vec_each (slot, &tables->image.needs->offset_slots)
    records[storing->numbers[slot->symbol_id]].traits |= NAME_IS_DELICATE | NAME_IS_PINNED;
  if (tables->env->options->policy.gives_gnu_warnings)
    for (uint32_t file_id = 1; file_id < symbols->sections->inputs.count; file_id++)
      note_warned_names(storing, file_id);
  records[0] = (struct name_record){.traits = NAME_IS_FOREIGN};
}

const uint32_t *names_store(const struct tables *tables, uint64_t entry_addr, struct store *store,
                            struct link_record *link) {
  const struct env *env = tables->env;
  const struct name_table *table = tables->image.symbols->names;
  struct storing storing = {tables, entry_addr, arena_array(env->arena, uint32_t, table->count),
                            .got_relocs = number_got_relocs(tables)};
  struct slices slices = slices_count(env, table->count, NAMES_PER_TASK, store_range, &storing);
  struct cursor first = {{1, 1, 0}}, total = cursor_add(first, slices.total);
  uint64_t spare_count = LEAST_SPARE_COUNT + total.at[RECORDS] / 64;
  uint64_t slot_count = (total.at[SLOTS] + table->lookups->all.count + spare_count) * 3 / 2;
  link->name_count = (uint32_t)total.at[RECORDS];
  storing.records =
      store_add(store, (total.at[RECORDS] + spare_count) * sizeof *storing.records, &link->names);
  storing.entries = store_add(store, total.at[ENTRIES] * sizeof *storing.entries, &link->entries);
  storing.slots = (struct slots){store_add(store, slot_count * sizeof(uint64_t), &link->name_slots),
                                 slot_count};
  if (!store->has_failed) {
    slices_fill(env->pool, &slices, first, store_range, &storing);
    note_special_names(&storing);
  }
  return storing.numbers;
}

struct name_record names_get(struct state *state, uint32_t number) {
  const struct name_record *record =
      store_read(&state->store, state->link->names, number * sizeof *record, sizeof *record);
  if (record && record->file_id < state->file_count && record->kind <= SYMBOL_ASSIGNED_ABSOLUTE)
    return *record;
  state->store.has_failed = true;
  return (struct name_record){.traits = NAME_IS_FOREIGN};
}

struct entries_record names_get_entries(struct state *state, const struct name_record *name) {
  const struct entries_record *record = store_read(&state->store, state->link->entries,
                                                   name->entries * sizeof *record, sizeof *record);
  return record ? *record : (struct entries_record){0};
}

void names_set(struct state *state, uint32_t number, struct name_record record) {
  struct name_record *place =
      store_edit(&state->store, state->link->names, number * sizeof record, sizeof record);
  if (place)
    *place = record;
}

static uint32_t add_name(struct state *state, uint64_t index, XXH128_hash_t hash) {
  uint32_t number = state->link->name_count;
  uint64_t *slot =
      store_edit(&state->store, state->link->name_slots, index * sizeof *slot, sizeof *slot);
  if (!slot || number >= state->link->names.size / sizeof(struct name_record))
    return NAME_RESERVED;
  *slot = slot_for(hash, number);
  state_edit_link(state)->name_count++;
  names_set(state, number,
            (struct name_record){
                .hash = hash.low64, .first_wanter = UINT32_MAX, .group_owner = UINT32_MAX});
  return number;
}

// Only 32 bits of a reserved name's hash are stored, so another name may match by chance. The only
// harm is that all the objects are linked.
uint32_t names_intern(struct state *state, struct str name) {
  XXH128_hash_t hash = name_wide_hash(name);
  uint64_t count = state->link->name_slots.size / sizeof(uint64_t), index = first_slot(count, hash);
  bool is_reserved = false;
  for (uint64_t tried = 0; tried < count; tried++, index = next_slot(count, index)) {
    const uint64_t *slot =
        store_read(&state->store, state->link->name_slots, index * sizeof *slot, sizeof *slot);
    if (!slot)
      break;
    if (!*slot)
      return is_reserved ? NAME_RESERVED : add_name(state, index, hash);
    uint32_t number = (uint32_t)*slot;
    if (*slot != slot_for(hash, number))
      continue;
    if (number == NAME_RESERVED)
      is_reserved = true;
    else if (number < state->link->name_count && names_get(state, number).hash == hash.low64)
      return number;
  }
  return NAME_RESERVED;
}
