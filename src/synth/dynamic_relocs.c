#include "synth/dynamic_relocs.h"

#include "base/hash.h"
#include "elf/encode.h"
#include "model/shrunk.h"
#include "options/parse.h"
#include "synth/aps2.h"
#include "synth/tables.h"

enum { SECTIONS_PER_TASK = 256, RELOCS_PER_TASK = 8192 };
enum { SMALL_ADDEND_BITS = 24 };

// One pass over the dynamic relocations. It counts every class, and lists those that have an array.
struct walk {
  const struct tables *tables;
  bool is_counting;
  uint32_t section_id; // For walk_part().
  struct keyed_id *relr, *signed_relr;
  uint8_t *encoded_relative; // Straight into the file, instead of into `relative`.
  struct elf_reloc *relative, *other;
  uint8_t *chunk; // In the output, if the walk is to fill its places.
  struct apply_bases bases;
};

static bool wants(const struct walk *walk, enum dynamic_class class) {
  return class == DYNAMIC_RELR          ? !!walk->relr
         : class == DYNAMIC_SIGNED_RELR ? !!walk->signed_relr
         : class == DYNAMIC_RELATIVE    ? walk->relative || walk->encoded_relative
                                        : !!walk->other;
}

static void emit(const struct walk *walk, enum dynamic_class class, size_t number,
                 struct elf_reloc reloc) {
  const struct target *target = walk->tables->env->target;
  if (class == DYNAMIC_RELR)
    walk->relr[number].key = reloc.offset;
  else if (class == DYNAMIC_SIGNED_RELR)
    walk->signed_relr[number].key = reloc.offset;
  else if (class == DYNAMIC_OTHER)
    walk->other[number] = reloc;
  else if (walk->relative)
    walk->relative[number] = reloc;
  else
    elf_encode_relocs(target->format, target->has_addends,
                      walk->encoded_relative +
                          number * elf_reloc_size(target->format, target->has_addends),
                      &reloc, 1);
}

// The type of a DYNAMIC_OTHER relocation. One for a size or an instruction keeps its input type.
static uint32_t dynamic_type_of(const struct target *target, const struct elf_reloc *site,
                                uint8_t action) {
  const struct reloc_type *row = &target->relocs.types[site->type];
  if (row->subject == SUBJECT_SIGNED)
    return (action & ACTION_MASK) == ACTION_SIGNED ? target->signing->relative
                                                   : target->signing->word;
  if ((action & ACTION_MASK) == ACTION_RELATIVE && target->dynamic.wide_relative)
    return target->dynamic.wide_relative;
  if (row->base != BASE_WORD || row->subject == SUBJECT_TLS_MODULE ||
      row->subject == SUBJECT_DTP_OFFSET)
    return site->type;
  return row->subject == SUBJECT_TP_OFFSET ? target->dynamic.tls_tp_offset : target->dynamic.word;
}

// The addend of a relocation that names no symbol.
static uint64_t own_addend(const struct tables *tables, uint32_t file_id,
                           const struct elf_reloc *site, uint8_t action) {
  const struct image *image = &tables->image;
  if (UNLIKELY(action == ACTION_RELATIVE_TP_SLOT)) {
    uint32_t id = image_symbol_id(image, file_id, site->symbol_index);
    return got_subject(tables, id, site, NEED_GOT_TP_OFFSET) + (uint64_t)site->addend;
  }
  if (UNLIKELY(action == ACTION_OWN_MODULE))
    return 0;
  uint64_t addr = tables_symbol_plus_addend(tables, file_id, site, action & ACTION_PIECEWISE);
  return action == ACTION_BLOCK_OFFSET ? addr - image->placement->tls.addr : addr;
}

static struct elf_reloc reloc_at_site(const struct tables *tables, uint32_t section_id,
                                      uint32_t number, enum dynamic_class class) {
  const struct image *image = &tables->image;
  const struct section *section = &image->sections->items[section_id];
  const struct elf_reloc *site = &section->relocs[number];
  uint64_t offset = image_reorder_offset(tables->env, image, section_id, site->offset);
  struct elf_reloc reloc = {placement_addr(image->placement, image->chunks, section_id, offset),
                            tables->env->target->dynamic.relative, 0, site->addend};
  uint8_t action = image->scan->actions[section_id][number];
  if (class == DYNAMIC_OTHER)
    reloc.type = dynamic_type_of(tables->env->target, site, action);
  if (action == ACTION_SYMBOLIC)
    reloc.symbol_index =
        tables->dynsym.indices[image_symbol_id(image, section->file_id, site->symbol_index)];
  else if (class != DYNAMIC_RELR)
    reloc.addend = (int64_t)own_addend(tables, section->file_id, site, action);
  // The loader extends the sign of the 32-bit addend.
  if (UNLIKELY(reloc.type == tables->env->target->dynamic.wide_relative) &&
      reloc.addend != (int32_t)reloc.addend)
    diag_error(tables->env->diag,
               "%s: a 64-bit pointer in %s leads beyond 2 GiB, which no dynamic relocation of %s "
               "can express; use a 32-bit pointer, or link at a lower address",
               image->sections->inputs.items[section->file_id]->name, section->name,
               tables->env->target->name);
  return reloc;
}

// Arm's Memtag ABI, for MTE: the loader gives a relative relocation's result the tag of the memory
// that it points to. A pointer may lie past its variable, so the place holds the distance from the
// result back to the variable, whose tag is the right one.
static void store_tag_offset(const struct walk *walk, uint32_t section_id, uint64_t addr,
                             uint64_t tag_offset) {
  uint64_t offset = addr - image_addr(&walk->tables->image, section_id);
  if (walk->tables->memtag.variables.count)
    elf_write_word(walk->tables->env->target->format, walk->chunk + offset, tag_offset);
}

// A signed pointer's place has 32 bits for its packed addend or for its tag offset.
static void store_below_schema(const struct walk *walk, uint32_t section_id, uint64_t addr,
                               uint64_t value) {
  const struct image *image = &walk->tables->image;
  const struct section *section = &image->sections->items[section_id];
  struct elf_format format = walk->tables->env->target->format;
  uint8_t *place = walk->chunk + (addr - image_addr(image, section_id));
  elf_write_word(format, place, elf_read_word(format, place) >> 32 << 32 | (uint32_t)value);
  if (!fits_signed(value, 32))
    diag_error(walk->tables->env->diag,
               "%s: a signed pointer in %s leads beyond 2 GiB, which neither RELR nor a memory tag "
               "allows; link at a lower address, or without -z pack-relative-relocs",
               section_file(image->sections, section_id)->name, section->name);
}

// RELR marks aligned words only. The tables are sized before there are addresses, so it serves the
// sections whose alignment the layout is sure to keep.
static bool can_use_relr(const struct env *env, const struct image *image, uint32_t section_id) {
  const struct section *section = &image->sections->items[section_id];
  const struct matches *matches = image->matches;
  return env->options->relocs.pack_relr &&
         (section->kind == SECTION_PLAIN || section->kind == SECTION_SYNTHETIC) &&
         UINT64_C(1) << section->align_log2 >= elf_word_size(env->target->format) &&
         !section_may_shrink(env, section) && matches->output_ids[section_id] &&
         !matches->plan->outputs.items[matches->output_ids[section_id]].syntax->subalignment;
}

// Whether a signed pointer is packed is decided before there are addresses, so it is only if it
// will lie in the first 2 GiB, short of a script or an option that moves the image.
static bool has_short_addend(const struct tables *tables, const struct elf_reloc *site) {
  const struct options *options = tables->env->options;
  return options_is_pic(options) && tables->image.scan->is_compact &&
         fits_signed((uint64_t)site->addend, SMALL_ADDEND_BITS);
}

static void fill_place(const struct walk *walk, uint32_t section_id, uint32_t number,
                       enum dynamic_class class, bool has_tag) {
  const struct image *image = &walk->tables->image;
  uint64_t tag_offset =
      has_tag ? -(uint64_t)image->sections->items[section_id].relocs[number].addend : 0;
  struct elf_reloc reloc = reloc_at_site(walk->tables, section_id, number, class);
  if (class == DYNAMIC_RELATIVE)
    store_tag_offset(walk, section_id, reloc.offset, tag_offset);
  else if ((image->scan->actions[section_id][number] & ACTION_MASK) == ACTION_SIGNED)
    store_below_schema(walk, section_id, reloc.offset,
                       class == DYNAMIC_SIGNED_RELR ? (uint64_t)reloc.addend : tag_offset);
}

static void walk_sites(const struct walk *walk, uint32_t section_id, uint32_t begin, uint32_t end,
                       struct cursor *next) {
  const struct image *image = &walk->tables->image;
  const struct section *section = &image->sections->items[section_id];
  const uint8_t *actions = image->scan->actions[section_id];
  const struct target *target = walk->tables->env->target;
  unsigned word_size = elf_word_size(target->format);
  bool can_pack = can_use_relr(walk->tables->env, image, section_id);
  for (uint32_t i = begin; i < end; i++) {
    unsigned action = actions[i] & ACTION_MASK;
    if (!reloc_action_is_dynamic(action))
      continue;
    const struct elf_reloc *site = &section->relocs[i];
    bool is_word = target->relocs.types[site->type].base == BASE_WORD;
    bool is_relative = action == ACTION_RELATIVE || action == ACTION_RELATIVE_TP_SLOT;
    enum dynamic_class class = is_relative && is_word ? DYNAMIC_RELATIVE : DYNAMIC_OTHER;
    bool has_tag = memtag_has_tag(&walk->tables->memtag, section->file_id, site->symbol_index);
    if (can_pack && (site->offset & (word_size - 1)) == 0 && !has_tag) {
      if (class == DYNAMIC_RELATIVE)
        class = DYNAMIC_RELR;
      else if (action == ACTION_SIGNED && has_short_addend(walk->tables, site))
        class = DYNAMIC_SIGNED_RELR;
    }
    if (UNLIKELY(walk->chunk) && (class == DYNAMIC_RELATIVE || action == ACTION_SIGNED))
      fill_place(walk, section_id, i, class, has_tag);
    if (wants(walk, class))
      emit(walk, class, next->at[class], reloc_at_site(walk->tables, section_id, i, class));
    next->at[class]++;
  }
}

static void walk_part(void *context, size_t begin, size_t end, struct cursor *next) {
  const struct walk *walk = context;
  walk_sites(walk, walk->section_id, begin, end, next);
}

static void walk_kept_records(const struct walk *walk, uint32_t section_id, struct cursor *next) {
  const struct image *image = &walk->tables->image;
  const struct trimmed_frame *frame = trimmed_frame_of(image->frames, image->sections, section_id);
  const struct eh_record *records = frame->input->records;
  for (uint32_t number = 0; number < frame->input->record_count; number++)
    if (frame->is_kept[number])
      walk_sites(walk, section_id, records[number].first_reloc, records[number + 1].first_reloc,
                 next);
}

// A huge section is walked in parallel parts, which are counted again to find where each starts.
static void walk_section(const struct walk *walk, uint32_t section_id, struct cursor *next) {
  if (UNLIKELY(walk->tables->image.chunks->owners[section_id] == OWNER_EH_FRAME)) {
    walk_kept_records(walk, section_id, next);
    return;
  }
  uint32_t count = walk->tables->image.sections->items[section_id].reloc_count;
  if (LIKELY(count <= 2 * RELOCS_PER_TASK)) {
    walk_sites(walk, section_id, 0, count, next);
    return;
  }
  struct walk counting = {.tables = walk->tables, .section_id = section_id}, filling = *walk;
  filling.section_id = section_id;
  struct slices parts =
      slices_count(walk->tables->env, count, RELOCS_PER_TASK, walk_part, &counting);
  if (!walk->is_counting)
    slices_fill(walk->tables->env->pool, &parts, *next, walk_part, &filling);
  *next = cursor_add(*next, parts.total);
}

static void walk_got(const struct walk *walk, struct cursor *next) {
  const struct tables *tables = walk->tables;
  const struct image *image = &tables->image;
  bool can_pack = can_use_relr(walk->tables->env, image, SYNTHETIC_GOT);
  vec_each (word, &tables->got.words) {
    if (!word->reloc_type)
      continue;
    const struct symbol *symbol = &image->symbols->items[word->symbol_id];
    bool is_relative = word->reloc_type == walk->tables->env->target->dynamic.relative;
    bool has_tag = ((is_relative && can_pack) || walk->chunk) && !word->is_symbolic &&
                   memtag_has_tag(&tables->memtag, symbol->file_id, symbol->index);
    enum dynamic_class class = !is_relative           ? DYNAMIC_OTHER
                               : can_pack && !has_tag ? DYNAMIC_RELR
                                                      : DYNAMIC_RELATIVE;
    size_t number = (size_t)(word - tables->got.words.items);
    if (walk->chunk && (class == DYNAMIC_RELATIVE || word->signing))
      (word->signing ? store_below_schema : store_tag_offset)(
          walk, SYNTHETIC_GOT, got_word_addr(walk->tables->env, image, number),
          has_tag ? -(uint64_t)word->addend : 0);
    if (wants(walk, class))
      emit(walk, class, next->at[class],
           (struct elf_reloc){got_word_addr(walk->tables->env, image, number), word->reloc_type,
                              word->is_symbolic ? tables->dynsym.indices[word->symbol_id] : 0,
                              (int64_t)got_word_value(tables, &walk->bases, word)});
    next->at[class]++;
  }
}

static void walk_tables(const struct walk *walk, struct cursor *next) {
  const struct tables *tables = walk->tables;
  const struct image *image = &tables->image;
  uint64_t *number = &next->at[DYNAMIC_OTHER];
  walk_got(walk, next);
  vec_each (id, &tables->copies.symbol_ids) {
    if (walk->other)
      walk->other[*number] =
          (struct elf_reloc){image_symbol_addr(image, &image->symbols->items[*id]),
                             tables->env->target->dynamic.copy, tables->dynsym.indices[*id], 0};
    ++*number;
  }
  if (tables->plt.ifunc_reloc_section != SYNTHETIC_DYNAMIC_RELOCS)
    return;
  vec_each (id, &tables->plt.ifuncs) {
    if (walk->other)
      walk->other[*number] = plt_ifunc_reloc(tables, *id);
    ++*number;
  }
}

static void walk_slice(void *context, size_t begin, size_t end, struct cursor *next) {
  const struct walk *walk = context;
  const struct image *image = &walk->tables->image;
  for (size_t id = begin; id < min_u64(end, image->sections->count); id++)
    if (image->scan->has_dynamic_relocs[id] && chunks_has(image->chunks, id))
      walk_section(walk, (uint32_t)id, next);
  if (end > image->sections->count)
    walk_tables(walk, next);
}

static struct cursor walk_file(struct walk *walk, uint32_t file_id) {
  const struct object *object = &walk->tables->image.sections->objects[file_id];
  struct cursor next = {0};
  walk_slice(walk, object->first_id, object->end_id, &next);
  return next;
}

struct file_relocs dynamic_relocs_of_file(const struct tables *tables, uint32_t file_id) {
  struct cursor counts = walk_file(&(struct walk){.tables = tables, .is_counting = true}, file_id);
  struct file_relocs relocs = {.relative_count = counts.at[DYNAMIC_RELATIVE]};
  if (!counts.at[DYNAMIC_RELR] && !counts.at[DYNAMIC_OTHER])
    return relocs;
  struct walk walk = {.tables = tables,
                      .relr = memory_alloc_zeroed(counts.at[DYNAMIC_RELR], sizeof *walk.relr),
                      .other = memory_alloc(counts.at[DYNAMIC_OTHER], sizeof *walk.other)};
  walk_file(&walk, file_id);
  for (size_t i = 0; i < counts.at[DYNAMIC_RELR]; i++)
    relocs.others_digest = hash_add_number(relocs.others_digest, walk.relr[i].key);
  relocs.others_digest =
      hash_add(relocs.others_digest, (struct str){(const char *)walk.other,
                                                  counts.at[DYNAMIC_OTHER] * sizeof *walk.other});
  memory_free(walk.relr);
  memory_free(walk.other);
  return relocs;
}

void dynamic_relocs_write_relative(const struct tables *tables, uint32_t file_id, uint8_t *out) {
  walk_file(&(struct walk){.tables = tables, .encoded_relative = out}, file_id);
}

bool dynamic_relocs_lists_got(const struct tables *tables) {
  return !can_use_relr(tables->env, &tables->image, SYNTHETIC_GOT);
}

static size_t count_outside_relr(const struct dynamic_relocs *relocs) {
  return dynamic_relocs_count(relocs, DYNAMIC_RELATIVE) +
         dynamic_relocs_count(relocs, DYNAMIC_OTHER);
}

// A static executable's start-up code reads plain records only.
static bool packs_for_android(const struct tables *tables) {
  return tables->env->options->relocs.pack_android && tables->image.exports->is_dynamic;
}

static void check_form(const struct env *env) {
  bool is_rela = env->target->has_addends;
  const char *own = is_rela ? "-z rela" : "-z rel", *other = is_rela ? "-z rel" : "-z rela";
  if (options_target_flag(env->options, other, own))
    diag_error(env->diag,
               "%s is not supported for %s, whose ABI has the other form; for a smaller table, use "
               "-z pack-relative-relocs",
               other, env->target->name);
}

struct dynamic_relocs dynamic_relocs_plan(const struct tables *tables) {
  const struct env *env = tables->env;
  check_form(env);
  struct dynamic_relocs relocs = {
      .slices = slices_count(env, tables->image.sections->count + 1, SECTIONS_PER_TASK, walk_slice,
                             &(struct walk){.tables = tables, .is_counting = true})};
  // A packed table starts at its least size, and grows as the layout settles.
  relocs.packed_size = count_outside_relr(&relocs) > 0;
  if (dynamic_relocs_count(&relocs, DYNAMIC_RELR))
    relocs.relr.size = elf_word_size(env->target->format);
  if (dynamic_relocs_count(&relocs, DYNAMIC_SIGNED_RELR))
    relocs.signed_relr.size = elf_word_size(env->target->format);
  relocs.fills_places = relocs.signed_relr.size || tables->memtag.variables.count;
  return relocs;
}

// Copies the DYNAMIC_OTHER relocations to `out`, in the order for the loader. Returns how many, at
// the end, run an IFUNC resolver. Sorting by symbol first keeps the lookups of ranks in the cache.
static size_t order_others(const struct tables *tables, const struct elf_reloc *others,
                           struct elf_reloc *out) {
  const struct env *env = tables->env;
  size_t count = dynamic_relocs_count(&tables->relocs, DYNAMIC_OTHER);
  struct keyed_id *order = memory_alloc(count, sizeof *order);
  for (uint32_t i = 0; i < count; i++)
    order[i] = (struct keyed_id){others[i].symbol_index, i};
  sort_in_parallel(env->pool, order, count);

  keyed_id_vec late = {0};
  for (size_t i = 0; i < count; i++) {
    bool is_private = !order[i].key && others[order[i].id].type == env->target->dynamic.irelative;
    uint32_t id = order[i].key ? tables->dynsym.items[order[i].key].symbol_id : SYMBOL_NONE;
    enum resolver_rank rank =
        is_private ? RESOLVER_PRIVATE : plt_resolver_rank(&tables->image.symbols->items[id]);
    if (rank == RESOLVER_NONE)
      *out++ = others[order[i].id];
    else
      vec_push(&late, (struct keyed_id){rank, order[i].id});
  }
  sort_by_key(late.items, late.count);
  vec_each (item, &late)
    *out++ = others[item->id];
  size_t resolver_count = late.count;
  vec_free(&late);
  memory_free(order);
  return resolver_count;
}

static void refit_relr(const struct env *env, struct keyed_id *places, size_t count,
                       struct relr_table *table) {
  unsigned word_size = elf_word_size(env->target->format);
  sort_in_parallel(env->pool, places, count);
  relr_encode(places, count, word_size, &table->words);
  table->size = max_u64(table->size, table->words.count * word_size);
}

void dynamic_relocs_refit(const struct tables *tables, struct dynamic_relocs *relocs) {
  const struct env *env = tables->env;
  size_t relr_count = dynamic_relocs_count(relocs, DYNAMIC_RELR);
  size_t signed_count = dynamic_relocs_count(relocs, DYNAMIC_SIGNED_RELR);
  size_t packed_count = packs_for_android(tables) ? count_outside_relr(relocs) : 0;
  if (!relr_count && !signed_count && !packed_count)
    return;
  struct walk walk = {.tables = tables,
                      .relr = memory_alloc_zeroed(relr_count, sizeof *walk.relr),
                      .signed_relr = memory_alloc_zeroed(signed_count, sizeof *walk.signed_relr),
                      .bases = image_bases(env, &tables->image)};
  if (packed_count) {
    walk.relative = memory_alloc(packed_count, sizeof *walk.relative);
    walk.other = memory_alloc(dynamic_relocs_count(relocs, DYNAMIC_OTHER), sizeof *walk.other);
  }
  slices_fill(env->pool, &relocs->slices, (struct cursor){0}, walk_slice, &walk);
  refit_relr(env, walk.relr, relr_count, &relocs->relr);
  refit_relr(env, walk.signed_relr, signed_count, &relocs->signed_relr);
  if (packed_count) {
    size_t resolver_count = order_others(
        tables, walk.other, walk.relative + dynamic_relocs_count(relocs, DYNAMIC_RELATIVE));
    aps2_encode(env->target->format, env->target->has_addends, walk.relative, packed_count,
                resolver_count, &relocs->packed);
    relocs->packed_size = max_u64(relocs->packed_size, relocs->packed.count);
  }
  memory_free(walk.relr);
  memory_free(walk.signed_relr);
  memory_free(walk.relative);
  memory_free(walk.other);
}

static void write_unpacked(const struct tables *tables, uint8_t *out) {
  const struct env *env = tables->env;
  const struct target *target = env->target;
  const struct dynamic_relocs *relocs = &tables->relocs;
  size_t other_count = dynamic_relocs_count(relocs, DYNAMIC_OTHER);
  struct walk walk = {.tables = tables,
                      .encoded_relative = out,
                      .other = arena_array(env->arena, struct elf_reloc, other_count),
                      .bases = image_bases(env, &tables->image)};
  slices_fill(env->pool, &relocs->slices, (struct cursor){0}, walk_slice, &walk);

  struct elf_reloc *ordered = memory_alloc(other_count, sizeof *ordered);
  order_others(tables, walk.other, ordered);
  out += dynamic_relocs_count(relocs, DYNAMIC_RELATIVE) *
         elf_reloc_size(target->format, target->has_addends);
  elf_encode_relocs(target->format, target->has_addends, out, ordered, other_count);
  memory_free(ordered);
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  const struct dynamic_relocs *relocs = &tables->relocs;
  const struct target *target = tables->env->target;
  if (id != SYNTHETIC_DYNAMIC_RELOCS)
    return (id == SYNTHETIC_RELR ? relocs->relr : relocs->signed_relr).size;
  if (packs_for_android(tables))
    return relocs->packed_size;
  return (count_outside_relr(relocs) + tables->null_reloc_count) *
         elf_reloc_size(target->format, target->has_addends);
}

static void write_section(const struct tables *tables, enum synthetic_id id, uint8_t *out) {
  const struct dynamic_relocs *relocs = &tables->relocs;
  struct elf_format format = tables->env->target->format;
  if (id != SYNTHETIC_DYNAMIC_RELOCS) {
    const struct relr_table *table = id == SYNTHETIC_RELR ? &relocs->relr : &relocs->signed_relr;
    // Empty bitmaps fill the room that an earlier round of the layout needed.
    for (size_t i = 0; i < table->size / elf_word_size(format); i++)
      out = elf_write_word(format, out, i < table->words.count ? table->words.items[i] : 1);
  } else if (tables->null_reloc_count) {
    memset(out, 0, measure(tables, id));
  } else if (relocs->packed.count) {
    memcpy(out, relocs->packed.items, relocs->packed.count);
  } else {
    write_unpacked(tables, out);
  }
}

void dynamic_relocs_fill_places(const struct tables *tables, uint32_t section_id, uint8_t *bytes) {
  struct walk walk = {.tables = tables, .chunk = bytes};
  if (section_id == SYNTHETIC_GOT)
    walk_got(&walk, &(struct cursor){0});
  else if (tables->image.scan->has_dynamic_relocs[section_id])
    walk_section(&walk, section_id, &(struct cursor){0});
}

void dynamic_relocs_check_kept(const struct tables *tables) {
  static const enum synthetic_id ids[] = {SYNTHETIC_DYNAMIC_RELOCS, SYNTHETIC_SIGNED_RELR};
  const struct image *image = &tables->image;
  for (size_t i = 0; i < COUNT_OF(ids) && image->scan->has_signed_pointers; i++)
    if (measure(tables, ids[i]) && !image->matches->output_ids[ids[i]])
      diag_error(tables->env->diag, "the script discards %s, but signed pointers need it; keep it",
                 image->sections->items[ids[i]].name);
}

const struct synthetic_owner dynamic_relocs_owner = {
    .measure = measure, .write = write_section, .reads_all_inputs = true};
