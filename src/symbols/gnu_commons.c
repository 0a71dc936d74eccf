#include "symbols/gnu_commons.h"

#include "base/sort.h"
#include "model/gnu_table.h"
#include "options/options.h"
#include "target/synthetic.h"

// --sort-common does not tell alignments apart beyond this one.
enum { SORTED_ALIGN_LIMIT_LOG2 = 4 };

static uint64_t sorting_key(const struct options *options, const struct section *section) {
  switch (options->order.sort_common) {
  case COMMONS_ASCENDING:
    return min_u64(section->align_log2, SORTED_ALIGN_LIMIT_LOG2 + 1);
  case COMMONS_DESCENDING:
    return ~min_u64(section->align_log2, SORTED_ALIGN_LIMIT_LOG2);
  default:
    return 0;
  }
}

// The section that takes in the others of its file and name: the first to be allocated.
static uint32_t find_joint(const struct section_table *sections, id_vec *joints, uint32_t id) {
  vec_each (joint_id, joints)
    if (text_equal(sections->items[*joint_id].name, sections->items[id].name))
      return *joint_id;
  vec_push(joints, id);
  return id;
}

// Small commons are named .sbss. GNU ld makes that section itself for the first file that has any,
// and so never collects it. In a later file they join the file's own .sbss, if it has one.
static void seed_small_joints(const struct symbol_table *symbols, const keyed_id_vec *commons,
                              struct section_table *sections, id_vec *joints) {
  uint32_t first_id = SECTION_NONE;
  vec_each (common, commons) {
    uint32_t id = symbols->items[common->id].section_id;
    if (text_equal(sections->items[id].name, ".sbss") &&
        (!first_id || sections->items[id].file_id < sections->items[first_id].file_id))
      first_id = id;
  }
  if (!first_id)
    return;
  writable(sections->items)[first_id].flags |= SHF_GNU_RETAIN;
  for (uint32_t id = SYNTHETIC_COUNT; id < sections->count; id++) {
    const struct section *section = &sections->items[id];
    if (section->kind == SECTION_PLAIN && section->type == SHT_NOBITS &&
        (section->flags & ~SHF_GNU_RETAIN) == (SHF_ALLOC | SHF_WRITE) &&
        section->file_id > sections->items[first_id].file_id && text_equal(section->name, ".sbss"))
      vec_push(&joints[section->file_id], id);
  }
}

void gnu_commons_join(const struct env *env, struct symbol_table *symbols,
                      struct section_table *sections) {
  symbols->has_joined_commons = true;
  id_vec order = gnu_table_order_symbols(symbols);
  keyed_id_vec commons = {0};
  vec_each (id, &order) {
    const struct symbol *symbol = &symbols->items[*id];
    const struct section *section = &sections->items[symbol->section_id];
    if (symbol->kind == SYMBOL_IN_SECTION && section->kind == SECTION_COMMON)
      vec_push(&commons, (struct keyed_id){sorting_key(env->options, section), *id});
  }
  sort_by_key(commons.items, commons.count);
  id_vec *joints = memory_alloc_zeroed(sections->inputs.count, sizeof *joints); // By file id.
  seed_small_joints(symbols, &commons, sections, joints);
  vec_each (common, &commons) {
    struct symbol *symbol = &writable(symbols->items)[common->id];
    struct section *own = &writable(sections->items)[symbol->section_id];
    symbol->section_id = find_joint(sections, &joints[own->file_id], symbol->section_id);
    struct section *joint = &writable(sections->items)[symbol->section_id];
    if (joint == own)
      continue;
    symbol->value = align_up(joint->size, UINT64_C(1) << own->align_log2);
    joint->size = symbol->value + own->size;
    joint->align_log2 = (uint8_t)max_u64(joint->align_log2, own->align_log2);
    own->kind = SECTION_UNUSED;
  }
  for (uint32_t file_id = 0; file_id < sections->inputs.count; file_id++)
    vec_free(&joints[file_id]);
  memory_free(joints);
  vec_free(&commons);
  vec_free(&order);
}
