#include "synth/dynamic_relocs.h"

#include <assert.h>

#include "elf/encode.h"
#include "options/options.h"

enum { SECTIONS_PER_TASK = 2048 };

// One walk over all the sources. It counts every class, and lists those that have an array.
struct walk {
  const struct env *env;
  const struct dynamic_relocs *relocs;
  bool is_counting;
  struct keyed_id *packed;
  uint8_t *relative; // In the file's format.
  struct elf_reloc *other;
  struct apply_bases bases;
};

static bool wants(const struct walk *walk, enum dynamic_class class) {
  return class == DYNAMIC_PACKED     ? !!walk->packed
         : class == DYNAMIC_RELATIVE ? !!walk->relative
                                     : !!walk->other;
}

static void emit(const struct walk *walk, enum dynamic_class class, size_t number,
                 struct elf_reloc reloc) {
  const struct target *target = walk->env->target;
  if (class == DYNAMIC_PACKED)
    walk->packed[number].key = reloc.offset;
  else if (class == DYNAMIC_OTHER)
    walk->other[number] = reloc;
  else
    elf_encode_relocs(target->format, target->has_addends,
                      walk->relative + number * elf_reloc_size(target->format, target->has_addends),
                      &reloc, 1);
}

static uint64_t relative_addend(const struct dynamic_sources *sources, uint32_t file_id,
                                const struct elf_reloc *reloc, bool is_piecewise) {
  const struct image *image = sources->image;
  uint32_t id = scan_symbol_id(image->scan, image->symbols, file_id, reloc->symbol_index);
  if (id && !is_piecewise)
    return plt_symbol_value(image, sources->plt, id) + (uint64_t)reloc->addend;
  struct symbol local = id ? image->symbols->items[id]
                           : symbol_of_local(image->sections, file_id, reloc->symbol_index);
  if (!is_piecewise)
    return image_symbol_addr(image, &local) + (uint64_t)reloc->addend;
  return placement_addr(image->placement, image->extents, local.section_id,
                        local.value + (uint64_t)reloc->addend);
}

static struct elf_reloc reloc_at_site(const struct walk *walk, uint32_t section_id, uint32_t number,
                                      enum dynamic_class class) {
  const struct dynamic_sources *sources = &walk->relocs->sources;
  const struct image *image = sources->image;
  const struct section *section = &image->sections->items[section_id];
  const struct elf_reloc *site = &section->relocs[number];
  const struct dynamic_reloc_types *types = &walk->env->target->dynamic;
  uint64_t offset = image_reorder_offset(walk->env, image, section_id, site->offset);
  struct elf_reloc reloc = {placement_addr(image->placement, image->extents, section_id, offset),
                            types->relative, 0, site->addend};
  uint8_t action = image->scan->actions[section_id][number];
  if (class == DYNAMIC_OTHER)
    reloc.type =
        walk->env->target->reloc_types[site->type].base == BASE_WORD ? types->word : site->type;
  if (action == ACTION_SYMBOLIC)
    reloc.symbol_index = sources->dynsym_indices[scan_symbol_id(
        image->scan, image->symbols, section->file_id, site->symbol_index)];
  else if (class != DYNAMIC_PACKED)
    reloc.addend =
        (int64_t)relative_addend(sources, section->file_id, site, action & ACTION_PIECEWISE);
  return reloc;
}

static void walk_section(const struct walk *walk, uint32_t section_id,
                         struct dynamic_counts *next) {
  const struct image *image = walk->relocs->sources.image;
  const struct section *section = &image->sections->items[section_id];
  const uint8_t *actions = image->scan->actions[section_id];
  unsigned word_size = elf_word_size(walk->env->target->format);
  bool can_pack = walk->env->options->packs_relative_relocs && section->kind == SECTION_PLAIN &&
                  UINT64_C(1) << section->align_log2 >= word_size;
  for (uint32_t i = 0; i < section->reloc_count; i++) {
    unsigned action = actions[i] & ACTION_MASK;
    if (action != ACTION_RELATIVE && action != ACTION_SYMBOLIC)
      continue;
    // Part of an instruction keeps its own type. Its symbol is then zero: the load address.
    bool is_word = walk->env->target->reloc_types[section->relocs[i].type].base == BASE_WORD;
    enum dynamic_class class =
        action == ACTION_RELATIVE && is_word ? DYNAMIC_RELATIVE : DYNAMIC_OTHER;
    if (can_pack && class == DYNAMIC_RELATIVE && (section->relocs[i].offset & (word_size - 1)) == 0)
      class = DYNAMIC_PACKED;
    if (wants(walk, class))
      emit(walk, class, next->of[class], reloc_at_site(walk, section_id, i, class));
    next->of[class]++;
  }
}

static void walk_tables(const struct walk *walk, struct dynamic_counts *next) {
  const struct env *env = walk->env;
  const struct dynamic_sources *sources = &walk->relocs->sources;
  const struct image *image = sources->image;
  vec_each (word, &sources->got->words) {
    if (!word->reloc_type)
      continue;
    enum dynamic_class class = word->reloc_type != env->target->dynamic.relative ? DYNAMIC_OTHER
                               : env->options->packs_relative_relocs             ? DYNAMIC_PACKED
                                                                                 : DYNAMIC_RELATIVE;
    if (wants(walk, class))
      emit(walk, class, next->of[class],
           (struct elf_reloc){got_word_addr(env, image, (size_t)(word - sources->got->words.items)),
                              word->reloc_type,
                              word->is_symbolic ? sources->dynsym_indices[word->symbol_id] : 0,
                              (int64_t)got_word_value(image, sources->plt, &walk->bases, word)});
    next->of[class]++;
  }
  vec_each (id, sources->copies) {
    if (walk->other)
      emit(walk, DYNAMIC_OTHER, next->of[DYNAMIC_OTHER],
           (struct elf_reloc){image_symbol_addr(image, &image->symbols->items[*id]),
                              env->target->dynamic.copy, sources->dynsym_indices[*id], 0});
    next->of[DYNAMIC_OTHER]++;
  }
  if (sources->plt->ifunc_reloc_section != SYNTHETIC_DYNAMIC_RELOCS)
    return;
  vec_each (id, &sources->plt->ifuncs) {
    if (walk->other)
      emit(walk, DYNAMIC_OTHER, next->of[DYNAMIC_OTHER],
           plt_ifunc_reloc(env, image, sources->plt, *id));
    next->of[DYNAMIC_OTHER]++;
  }
}

static void walk_task(void *context, size_t task, unsigned worker) {
  (void)worker;
  const struct walk *walk = context;
  const struct image *image = walk->relocs->sources.image;
  struct dynamic_counts *starts = walk->relocs->starts;
  struct dynamic_counts next = walk->is_counting ? (struct dynamic_counts){0} : starts[task];
  if (task + 1 == walk->relocs->task_count) {
    walk_tables(walk, &next);
  } else {
    size_t end = min_u64((task + 1) * SECTIONS_PER_TASK, image->sections->count);
    for (size_t id = task * SECTIONS_PER_TASK; id < end; id++)
      if (image->scan->has_dynamic_relocs[id] && image->extents->is_live[id])
        walk_section(walk, (uint32_t)id, &next);
  }
  if (walk->is_counting)
    starts[task + 1] = next;
  assert(memcmp(&next, &starts[task + 1], sizeof next) == 0);
}

struct dynamic_relocs dynamic_relocs_plan(const struct env *env, struct dynamic_sources sources) {
  const struct target *target = env->target;
  struct dynamic_relocs relocs = {
      sources, sources.image->sections->count / SECTIONS_PER_TASK + 2, NULL, {0}};
  relocs.starts = arena_array(env->arena, struct dynamic_counts, relocs.task_count + 1);
  pool_for(env->pool, relocs.task_count, walk_task,
           &(struct walk){.env = env, .relocs = &relocs, .is_counting = true});
  for (size_t task = 0; task < relocs.task_count; task++)
    for (unsigned class = 0; class < DYNAMIC_CLASS_COUNT; class ++)
      relocs.starts[task + 1].of[class] += relocs.starts[task].of[class];

  size_t count = dynamic_relocs_count(&relocs, DYNAMIC_RELATIVE) +
                 dynamic_relocs_count(&relocs, DYNAMIC_OTHER);
  image_set_size(sources.image, SYNTHETIC_DYNAMIC_RELOCS,
                 count * elf_reloc_size(target->format, target->has_addends));
  if (dynamic_relocs_count(&relocs, DYNAMIC_PACKED))
    image_set_size(sources.image, SYNTHETIC_RELR, elf_word_size(target->format));
  return relocs;
}

bool dynamic_relocs_refit(const struct env *env, struct dynamic_relocs *relocs) {
  const struct image *image = relocs->sources.image;
  size_t count = dynamic_relocs_count(relocs, DYNAMIC_PACKED);
  if (!count)
    return false;
  struct walk walk = {.env = env,
                      .relocs = relocs,
                      .packed = memory_alloc_zeroed(count, sizeof(struct keyed_id)),
                      .bases = image_bases(env, image)};
  pool_for(env->pool, relocs->task_count, walk_task, &walk);
  sort_by_key(walk.packed, count);
  unsigned word_size = elf_word_size(env->target->format);
  relr_encode(walk.packed, count, word_size, &relocs->relr);
  memory_free(walk.packed);

  // A table that shrank could move things back and forth for ever. An empty bitmap does nothing.
  uint64_t old_size = image->extents->sizes[SYNTHETIC_RELR];
  while (relocs->relr.count * word_size < old_size)
    vec_push(&relocs->relr, 1);
  image_set_size(image, SYNTHETIC_RELR, relocs->relr.count * word_size);
  return relocs->relr.count * word_size > old_size;
}

void dynamic_relocs_write(const struct env *env, const struct dynamic_relocs *relocs,
                          uint8_t *file) {
  const struct target *target = env->target;
  const struct image *image = relocs->sources.image;
  uint8_t *out = image_bytes(image, SYNTHETIC_RELR, file);
  for (size_t i = 0; out && i < relocs->relr.count; i++)
    out = elf_write_word(target->format, out, relocs->relr.items[i]);

  out = image_bytes(image, SYNTHETIC_DYNAMIC_RELOCS, file);
  if (!out)
    return;
  size_t other_count = dynamic_relocs_count(relocs, DYNAMIC_OTHER);
  struct walk walk = {.env = env,
                      .relocs = relocs,
                      .relative = out,
                      .other = arena_array(env->arena, struct elf_reloc, other_count),
                      .bases = image_bases(env, image)};
  pool_for(env->pool, relocs->task_count, walk_task, &walk);

  struct keyed_id *order = arena_array(env->arena, struct keyed_id, other_count);
  for (uint32_t i = 0; i < other_count; i++) {
    bool runs_resolver = walk.other[i].type == target->dynamic.irelative;
    order[i] = (struct keyed_id){runs_resolver ? UINT32_MAX : walk.other[i].symbol_index, i};
  }
  sort_by_key(order, other_count);
  out += dynamic_relocs_count(relocs, DYNAMIC_RELATIVE) *
         elf_reloc_size(target->format, target->has_addends);
  for (size_t i = 0; i < other_count; i++)
    out = elf_encode_relocs(target->format, target->has_addends, out, &walk.other[order[i].id], 1);
}
