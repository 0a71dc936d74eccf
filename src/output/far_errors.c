#include "output/far_errors.h"

#include "output/distance.h"
#include "output/reloc_faults.h"
#include "reach/references.h"

// An object that needs several is given the last, which cures the others' faults too.
enum cure { CURE_NONE, CURE_PIC, CURE_LARGE_DATA, CURE_LARGE_CODE, CURE_COUNT };

// The least size of a variable that compilers treat as large in the medium model.
enum { LARGE_DATA_SIZE = 65536 };

// The bulky sections of data that were not compiled as large.
struct bulks {
  keyed_id_vec by_addr;
  uint64_t *sizes_before;
  size_t *blame_ends; // Those from this one up to that number are to blame.
};

struct diagnosis {
  const struct tables *tables;
  uint8_t *cures;          // By file id: enum cure.
  struct reference *worst; // By file id. `type` is NULL for a file with none.
  struct bulks bulks;
  bool has_any;
};

static void prescribe(const struct diagnosis *diagnosis, uint32_t section_id, enum cure cure) {
  uint32_t file_id = diagnosis->tables->image.sections->items[section_id].file_id;
  diagnosis->cures[file_id] = (uint8_t)max_u64(diagnosis->cures[file_id], cure);
}

static bool is_large_data(const struct tables *tables, uint32_t section_id) {
  const struct section *section = &tables->image.sections->items[section_id];
  return section_id >= SYNTHETIC_COUNT && !(section->flags & SHF_EXECINSTR) &&
         (section->size > LARGE_DATA_SIZE ||
          (section->flags & tables->env->target->sections.large_flag));
}

static bool is_near_got(const struct tables *tables, uint64_t addr) {
  const struct image *image = &tables->image;
  uint64_t got_addr = image->placement->outputs[image->matches->output_ids[SYNTHETIC_GOT]].addr;
  return max_u64(addr, got_addr) - min_u64(addr, got_addr) < tables->env->target->reach->distance;
}

static struct bulks list_bulks(const struct tables *tables) {
  const struct target *target = tables->env->target;
  const struct image *image = &tables->image;
  struct bulks bulks = {0};
  for (uint32_t id = SYNTHETIC_COUNT; id < image->sections->count; id++) {
    uint32_t flags = image->sections->items[id].flags;
    if (chunks_has(image->chunks, id) &&
        image->chunks->sizes[id] >= reach_bulky_size(target->reach) &&
        (flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_TLS | target->sections.large_flag)) == SHF_ALLOC)
      vec_push(&bulks.by_addr, (struct keyed_id){image_addr(image, id), id});
  }
  size_t count = bulks.by_addr.count;
  sort_by_key(bulks.by_addr.items, count);
  bulks.sizes_before = arena_array(tables->env->arena, uint64_t, count + 1);
  bulks.blame_ends = arena_array(tables->env->arena, size_t, count + 1);
  for (size_t i = 0; i < count; i++)
    bulks.sizes_before[i + 1] =
        bulks.sizes_before[i] + image->chunks->sizes[bulks.by_addr.items[i].id];
  return bulks;
}

// If the reference would be in range without the bulks that it spans, they are to blame.
static bool blame_bulks(const struct bulks *bulks, const struct reference *reference) {
  uint64_t end_addr = reference->origin + reference->value;
  size_t begin = sort_count_below(&bulks->by_addr, min_u64(reference->origin, end_addr));
  size_t end = sort_count_below(&bulks->by_addr, max_u64(reference->origin, end_addr));
  if (bulks->sizes_before[end] - bulks->sizes_before[begin] <
      -(uint64_t)reference_headroom(reference))
    return false;
  bulks->blame_ends[begin] = max_u64(bulks->blame_ends[begin], end);
  return true;
}

static void prescribe_for_bulks(const struct diagnosis *diagnosis) {
  const struct bulks *bulks = &diagnosis->bulks;
  for (size_t i = 0, end = 0; i < bulks->by_addr.count; i++) {
    end = max_u64(end, bulks->blame_ends[i]);
    if (i < end)
      prescribe(diagnosis, bulks->by_addr.items[i].id, CURE_LARGE_DATA);
  }
}

// The medium model moves large variables out of the way of small ones, and reaches them from
// anywhere. It does nothing for code that is itself far from the GOT and the small variables.
static void diagnose(const struct diagnosis *diagnosis, const struct reference *reference) {
  const struct tables *tables = diagnosis->tables;
  const struct image *image = &tables->image;
  uint32_t id = reference->site.section_id, target_id = reference->target_id;
  const struct section *section = &image->sections->items[id];
  uint64_t addr = image_addr(image, id) + reloc_at(image->sections, reference->site)->offset;
  bool is_near_code = (section->flags & SHF_EXECINSTR) && is_near_got(tables, addr);
  if (is_near_code && is_large_data(tables, target_id)) {
    prescribe(diagnosis, id, CURE_LARGE_DATA);
    if (!(image->sections->items[target_id].flags & tables->env->target->sections.large_flag))
      prescribe(diagnosis, target_id, CURE_LARGE_DATA);
  } else if (blame_bulks(&diagnosis->bulks, reference)) {
    if (is_large_data(tables, target_id))
      prescribe(diagnosis, id, CURE_LARGE_DATA);
  } else if (is_near_code && !reloc_base_is_place(reference->type->base) &&
             ((image->sections->items[target_id].flags & SHF_EXECINSTR) ||
              fits_signed(reference->value - addr, 32))) {
    prescribe(diagnosis, id, CURE_PIC);
  } else {
    prescribe(diagnosis, id, CURE_LARGE_CODE);
  }
}

static const char *list_objects(const struct diagnosis *diagnosis) {
  const struct env *env = diagnosis->tables->env;
  const struct reach_abi *abi = env->target->reach;
  const char *const flags[CURE_COUNT] = {NULL, abi->pic_flag, abi->large_data_flag,
                                         abi->large_code_flag};
  struct input_files inputs = diagnosis->tables->image.sections->inputs;
  byte_vec text = {0};
  for (enum cure cure = CURE_PIC; cure < CURE_COUNT; cure++) {
    for (uint32_t id = 1; id < inputs.count; id++) {
      if (diagnosis->cures[id] != cure)
        continue;
      const char *line = text_format(env->arena, "\n  %s: %s", flags[cure], inputs.items[id]->name);
      vec_add_bytes(&text, line, strlen(line));
    }
  }
  const char *list = str_to_text(env->arena, (struct str){(const char *)text.items, text.count});
  vec_free(&text);
  return list;
}

static void report_references(const struct tables *tables) {
  const struct env *env = tables->env;
  const struct section_table *sections = tables->image.sections;
  struct diagnosis diagnosis = {
      tables, memory_alloc_zeroed(sections->inputs.count, 1),
      memory_alloc_zeroed(sections->inputs.count, sizeof(struct reference)), list_bulks(tables),
      false};
  struct far_references far = references_find_far(tables);
  vec_each (site, &far.sites) {
    struct reference reference;
    reference_measure(tables, *site, &reference);
    // The writer reports the others, for which no flag would help.
    if (!reference.is_to_image || (reference.remedies & (REMEDY_THUNK | REMEDY_WIDE_FIELD)))
      continue;
    diagnose(&diagnosis, &reference);
    diagnosis.has_any = true;
    struct reference *worst = &diagnosis.worst[sections->items[site->section_id].file_id];
    if (!worst->type || reference_headroom(&reference) < reference_headroom(worst))
      *worst = reference;
  }
  prescribe_for_bulks(&diagnosis);
  if (diagnosis.has_any)
    diag_error(env->diag,
               "%s: some code cannot reach across the output; recompile these objects with the "
               "flag shown%s%s",
               env->options->output.path,
               env->options->policy.leaves_room ? ", or try without --incremental's room" : "",
               list_objects(&diagnosis));
  for (uint32_t id = 1; id < sections->inputs.count; id++) {
    const struct reference *worst = &diagnosis.worst[id];
    if (worst->type)
      reloc_fault_report(env, &tables->image, worst->site.section_id,
                         reloc_at(sections, worst->site), FAULT_OUT_OF_RANGE, worst->value);
  }
  vec_free(&far.sites);
  vec_free(&diagnosis.bulks.by_addr);
  memory_free(diagnosis.cures);
  memory_free(diagnosis.worst);
}

static void check_plt(const struct tables *tables, enum synthetic_id code_id,
                      enum synthetic_id slots_id) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const uint64_t *sizes = image->chunks->sizes;
  if (!sizes[code_id] || !image_has(image, code_id) || !image_has(image, slots_id))
    return;
  uint64_t code_addr = image_addr(image, code_id), slots_addr = image_addr(image, slots_id);
  uint64_t reach = env->target->plt.reach;
  struct reloc_range range = {-(int64_t)reach, 2 * reach - 1};
  if (reloc_range_holds(range, slots_addr + sizes[slots_id] - code_addr) &&
      reloc_range_holds(range, slots_addr - code_addr - sizes[code_id]))
    return;
  diag_error(env->diag, "%s cannot reach its slots in %s; place the two together%s",
             image->sections->items[code_id].name, image->sections->items[slots_id].name,
             distance_explain(env, image, code_addr, slots_addr));
}

void far_errors_report(const struct tables *tables) {
  const struct target *target = tables->env->target;
  if (!tables->env->options->policy.applies_relocs)
    return;
  if (image_may_outgrow_reach(tables->env, &tables->image))
    report_references(tables);
  if (!target->plt.reach)
    return;
  // A register holds such a base, and stubs count from it.
  if (target->got.base_symbol) {
    check_plt(tables, SYNTHETIC_GOT, SYNTHETIC_PLT_SLOTS);
    check_plt(tables, SYNTHETIC_GOT, SYNTHETIC_IFUNC_SLOTS);
  }
  if (target->got.tag)
    check_plt(tables, SYNTHETIC_PLT, SYNTHETIC_GOT);
  check_plt(tables, SYNTHETIC_PLT, SYNTHETIC_PLT_SLOTS);
  check_plt(tables, SYNTHETIC_PLT_STUBS, SYNTHETIC_PLT_SLOTS);
  check_plt(tables, SYNTHETIC_IFUNC_PLT, SYNTHETIC_IFUNC_SLOTS);
}
