#include "relax/shrinking.h"

#include "base/atomic.h"
#include "merge/split.h"
#include "model/shrunk.h"
#include "relax/sweeps.h"

enum { SECTIONS_PER_BATCH = 512 };

// Alignment can lengthen a distance when code before it shrinks, so free choices may swing for
// ever. After the first limit sites may only grow, and after the second all keep their input form.
enum { FREE_ROUND_LIMIT = 16, GROWING_ROUND_LIMIT = 48 };

typedef VEC(struct shrunk_section *) shrunk_vec;

struct shrinking {
  const struct env *env;
  const struct image *image;
  const struct tables *tables;
  struct chunks *chunks;
  shrunk_vec *batches; // The code in each range of section ids.
  size_t batch_count;
  struct apply_bases bases;
  unsigned round;
  bool relaxes_small_data, is_swept;
  bool has_changed, has_misplaced_padding;
};

static void sort_sites(const struct section *section, struct shrink_site *sites, size_t count) {
  struct keyed_id *order = memory_alloc(count, sizeof *order);
  struct shrink_site *unsorted = memory_alloc(count, sizeof *sites);
  memcpy(unsorted, sites, count * sizeof *sites);
  for (uint32_t i = 0; i < count; i++)
    order[i] = (struct keyed_id){section->relocs[sites[i].reloc_number].offset, i};
  sort_by_key(order, count);
  for (size_t i = 0; i < count; i++)
    sites[i] = unsorted[order[i].id];
  memory_free(unsorted);
  memory_free(order);
}

// The first site that starts before its predecessor ends, or NULL.
static const struct shrink_site *find_disorder(const struct section *section,
                                               const struct shrink_site *sites, size_t count) {
  uint64_t end = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t offset = section->relocs[sites[i].reloc_number].offset;
    if (offset < end)
      return &sites[i];
    end = offset + sites[i].size;
  }
  return NULL;
}

// Sets `sites` to the section's, in the order of their places.
static void list_sites(const struct shrinking *shrinking, uint32_t id, shrink_site_vec *sites) {
  const struct env *env = shrinking->env;
  const struct section_table *sections = shrinking->image->sections;
  const struct section *section = &sections->items[id];
  sites->count = 0;
  struct shrink_job job = shrunk_job(env, sections, id, shrinking->image->scan->actions[id],
                                     shrinking->relaxes_small_data);
  env->target->shrink->find_sites(&job, sites);
  if (!find_disorder(section, sites->items, sites->count))
    return;
  sort_sites(section, sites->items, sites->count);
  const struct shrink_site *overlap = find_disorder(section, sites->items, sites->count);
  if (!overlap)
    return;
  const struct elf_reloc *reloc = &section->relocs[overlap->reloc_number];
  diag_error(env->diag, "%s: relocation %s overlaps another that removes bytes; check the assembly",
             section_describe_place(env, sections, id, reloc->offset),
             env->target->relocs.types[reloc->type].name);
  sites->count = 0;
}

static struct shrunk_section *cut_section(const struct shrinking *shrinking, uint32_t id,
                                          const shrink_site_vec *sites) {
  struct arena *arena = shrinking->env->arena;
  const struct section *section = &shrinking->image->sections->items[id];
  unsigned align_log2 = shrinking->chunks->align_log2[id];
  uint32_t size = (uint32_t)section->size, count = (uint32_t)sites->count;
  struct shrunk_section *shrunk = arena_new(arena, struct shrunk_section);
  struct cut *cuts = arena_array(arena, struct cut, count);
  struct piece_home *homes = arena_array(arena, struct piece_home, count + 1);
  uint32_t *starts = arena_array(arena, uint32_t, count + 1);
  struct offset_block *blocks = arena_array(arena, struct offset_block, split_block_count(size));
  *shrunk = (struct shrunk_section){{blocks, starts, homes, count + 1, size, NULL},
                                    cuts,
                                    count,
                                    .section_id = id,
                                    .pads_in_place = shrinking->is_swept};
  homes[0].section_id = id;
  blocks[0].starts = 1;
  for (uint32_t i = 0; i < count; i++) {
    struct shrink_site site = sites->items[i];
    uint32_t offset = (uint32_t)section->relocs[site.reloc_number].offset, end = offset + site.size;
    cuts[i] = (struct cut){site, site.form_count, .lead = offset - starts[i]};
    homes[i + 1].section_id = id;
    starts[i + 1] = end;
    if (end < size)
      blocks[end / OFFSET_BLOCK_SIZE].starts |= 1U << end % OFFSET_BLOCK_SIZE;
    align_log2 = (unsigned)max_u64(align_log2, site.align_log2);
  }
  split_count_pieces(blocks, size);
  chunks_set_alignment(shrinking->chunks, id, OWNER_RELAX, align_log2);
  chunks_set_shrunk(shrinking->chunks, id, shrunk);
  shrunk_place_pieces(shrinking->chunks, shrunk, !shrinking->is_swept);
  return shrunk;
}

static void cut_batch(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct shrinking *shrinking = context;
  const struct image *image = shrinking->image;
  shrunk_vec batch = {0};
  shrink_site_vec sites = {0};
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    if (!chunks_has(image->chunks, id) ||
        !section_may_shrink(shrinking->env, &image->sections->items[id]))
      continue;
    list_sites(shrinking, id, &sites);
    vec_push(&batch, cut_section(shrinking, id, &sites));
  }
  shrinking->batches[begin / SECTIONS_PER_BATCH] = batch;
  vec_free(&sites);
}

struct shrinking *shrinking_create(const struct env *env, const struct tables *tables,
                                   struct chunks *chunks) {
  if (!env->target->shrink || !env->options->policy.edits_code)
    return NULL;
  const struct image *image = &tables->image;
  uint32_t count = image->sections->count;
  size_t batch_count = (count + SECTIONS_PER_BATCH - 1) / SECTIONS_PER_BATCH;
  struct shrinking *shrinking = arena_new(env->arena, struct shrinking);
  shrunk_vec *batches = arena_array(env->arena, shrunk_vec, batch_count);
  *shrinking = (struct shrinking){env,
                                  image,
                                  tables,
                                  chunks,
                                  batches,
                                  .batch_count = batch_count,
                                  .relaxes_small_data = image_relaxes_small_data(env, image),
                                  .is_swept = shrunk_is_swept(env)};
  pool_for_ranges(env->pool, count, SECTIONS_PER_BATCH, cut_batch, shrinking);
  // The symbols of folded code follow the bytes of the copy that was kept.
  for (uint32_t id = 0; id < count; id++)
    if (chunks->leader_ids[id] && section_may_shrink(env, &image->sections->items[id]))
      chunks_set_shrunk(chunks, id, chunks->shrunk[chunks->leader_ids[id]]);
  return shrinking;
}

// Code in another section may use the address that a site computes for any part of the variable, so
// all of it must be within reach of the small-data base. If its size is unknown, its alignment is
// the bound: only within that can a compiler know that the parts share their high bits.
static void reach_whole_symbol(const struct image *image, const struct symbol *symbol,
                               int64_t addend, struct shrink_site *site) {
  uint64_t size = 0, reach = 0;
  if (symbol->file_id)
    size = image->sections->inputs.items[symbol->file_id]->symbols[symbol->index].size;
  if ((uint64_t)addend < size)
    reach = size - 1 - addend;
  else if (!size && symbol->kind == SYMBOL_IN_SECTION && symbol->file_id)
    reach = (UINT64_C(1) << image->sections->items[symbol->section_id].align_log2) - 1;
  else if (!size)
    reach = UINT16_MAX;
  site->reach_above = max_u64(site->reach_above, min_u64(reach, UINT16_MAX));
}

// Finds the piece that a site refers to, so that each round only has to read where that is.
static void aim_cut(const struct shrinking *shrinking, uint32_t section_id, struct cut *cut) {
  const struct image *image = shrinking->image;
  const struct section *section = &image->sections->items[section_id];
  const struct elf_reloc *reloc = &section->relocs[cut->site.reloc_number];
  uint8_t action = image->scan->actions[section_id][cut->site.reloc_number];
  uint32_t id = image_symbol_id(image, section->file_id, reloc->symbol_index);
  struct symbol symbol = symbol_of_file(image->symbols, section->file_id, reloc->symbol_index);
  cut->is_tp_offset = action == ACTION_TP_OFFSET || action == ACTION_RELAX_IE_TO_LE ||
                      action == ACTION_RELAX_DESC_TO_LE;
  cut->distance = reloc->addend;
  cut->home = &cut->whole_home;
  if (cut->site.may_serve_other_sections && cut->site.forms->base == BASE_SMALL_DATA)
    reach_whole_symbol(image, &symbol, reloc->addend, &cut->site);
  if (action == ACTION_GOT_TLS_INDEX || action == ACTION_GOT_TLS_DESC) {
    cut->whole_home.section_id = SYNTHETIC_GOT;
    cut->distance += tables_subject_value(shrinking->tables, &shrinking->bases, section->file_id,
                                          reloc, 0, action) -
                     image_addr(image, SYNTHETIC_GOT);
  } else if (action == ACTION_PLT || (image->needs->of[id] & NEED_CANONICAL_PLT)) {
    cut->whole_home.section_id = plt_entry_section(image, &shrinking->tables->plt, id);
    cut->whole_home.offset = (uint32_t)(plt_entry_addr(image, &shrinking->tables->plt, id) -
                                        image_addr(image, cut->whole_home.section_id));
  } else if (symbol.kind == SYMBOL_IN_SECTION) {
    const struct offset_map *map = image->chunks->maps[symbol.section_id];
    uint64_t offset = symbol.value + (action & ACTION_PIECEWISE ? (uint64_t)reloc->addend : 0);
    struct piece_offset found =
        map ? offset_map_find(map, offset) : (struct piece_offset){cut->home, offset};
    cut->whole_home.section_id = symbol.section_id;
    cut->home = found.home;
    cut->distance += found.distance + (symbol.value - offset);
  } else if (id) {
    cut->home = NULL;
    cut->symbol_id = id;
  } else {
    cut->distance += image_symbol_addr(image, &symbol);
  }
}

static uint64_t subject_of(const struct shrinking *shrinking, const struct cut *cut) {
  const struct image *image = shrinking->image;
  uint64_t base = LIKELY(cut->home)
                      ? image_addr(image, cut->home->section_id) + cut->home->offset
                      : plt_symbol_value(image, &shrinking->tables->plt, cut->symbol_id);
  return base + cut->distance - (cut->is_tp_offset ? shrinking->bases.thread_pointer_addr : 0);
}

static uint8_t choose_form(const struct shrinking *shrinking, const struct cut *cut,
                           uint64_t addr) {
  if (shrinking->round >= GROWING_ROUND_LIMIT)
    return cut->site.form_count;
  uint64_t subject = subject_of(shrinking, cut);
  bool is_free = shrinking->round < FREE_ROUND_LIMIT && !shrinking->is_swept;
  uint8_t number = is_free ? 0 : cut->form;
  for (; number < cut->site.form_count; number++) {
    const struct shrink_form *form = &cut->site.forms[number];
    uint64_t value = subject - (form->base == BASE_PC           ? addr
                                : form->base == BASE_SMALL_DATA ? shrinking->bases.small_data_addr
                                                                : 0);
    if (!shrinking->env->target->format.is_64_bit)
      value = (uint64_t)sign_extend(value, 32);
    // What shares a LUI's upper part is as near to zero as the LUI's own address.
    bool serves_all = form->size ||
                      (form->base == BASE_ZERO && cut->site.may_serve_other_sections) ||
                      (reloc_range_holds(form->range, value - cut->site.reach_below) &&
                       reloc_range_holds(form->range, value + cut->site.reach_above));
    if (serves_all && reloc_range_holds(form->range, value) && !(value & (form->alignment - 1U)))
      break;
  }
  return number;
}

static void choose_forms(void *context, size_t index, unsigned worker UNUSED) {
  struct shrinking *shrinking = context;
  vec_each (item, &shrinking->batches[index]) {
    struct shrunk_section *shrunk = *item;
    uint64_t addr = image_addr(shrinking->image, shrunk->section_id);
    shrunk->has_changed = false;
    for (uint32_t i = 0; i < shrunk->cut_count; i++) {
      struct cut *cut = &writable(shrunk->cuts)[i];
      if (!cut->site.form_count) {
        if ((addr - shrunk->assumed_addr) % (UINT64_C(1) << cut->site.align_log2) &&
            shrunk->pads_in_place)
          relaxed_store(&shrinking->has_misplaced_padding, true);
        continue;
      }
      if (shrinking->round == 0)
        aim_cut(shrinking, shrunk->section_id, cut);
      uint8_t form = choose_form(shrinking, cut, addr + shrunk->map.homes[i].offset + cut->lead);
      shrunk->has_changed |= form != cut->form;
      cut->form = form;
    }
    if (shrunk->has_changed && !relaxed_load(&shrinking->has_changed))
      relaxed_store(&shrinking->has_changed, true);
  }
}

static void move_pieces(void *context, size_t index, unsigned worker UNUSED) {
  const struct shrinking *shrinking = context;
  vec_each (item, &shrinking->batches[index]) {
    struct shrunk_section *shrunk = *item;
    // Under SUBALIGN, GNU ld may cut padding for an address that the section then leaves.
    if (shrinking->has_misplaced_padding) {
      shrunk->pads_in_place = false;
      shrunk->assumed_addr = 0;
    }
    if (shrunk->has_changed || shrinking->has_misplaced_padding)
      shrunk_place_pieces(shrinking->chunks, shrunk, true);
  }
}

bool shrinking_refit(struct shrinking *shrinking, struct layout *layout) {
  if (!shrinking)
    return false;
  const struct env *env = shrinking->env;
  if (shrinking->round == 0 && shrinking->is_swept)
    sweeps_run(env, shrinking->image, layout, shrinking->chunks);
  shrinking->bases = image_bases(env, shrinking->image);
  shrinking->has_changed = shrinking->has_misplaced_padding = false;
  pool_for(env->pool, shrinking->batch_count, choose_forms, shrinking);
  shrinking->has_changed |= shrinking->has_misplaced_padding;
  if (shrinking->has_changed)
    pool_for(env->pool, shrinking->batch_count, move_pieces, shrinking);
  shrinking->round++;
  return shrinking->has_changed;
}
