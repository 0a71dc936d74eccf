#include "reach/arrangement.h"

#include "base/atomic.h"
#include "plan/revise.h"
#include "reach/references.h"

// This fraction of the reach, at each end of the code, stays in the middle. It has the start files
// and the runtime libraries, which must reach everything.
enum { STAYING_DIVISOR = 128 };
// A move may put some reference out of range if the section is known to have one with no remedy, or
// is an orphan, whose __start_ symbol may have. That is risked only for this fraction of the reach.
enum { RISKY_DIVISOR = 64 };

// What holds a section near the middle.
enum tie {
  TIE_REFERS = 1 << 0,      // It refers to something that is there, if only to the GOT.
  TIE_IS_REFERRED = 1 << 1, // Something refers to it in a way that has no remedy.
  TIE_IS_LOW = 1 << 2,      // Its address must fit a signed field.
};

// An input section or, if `is_orphan`, a whole output section.
struct bulk {
  uint32_t id;
  uint64_t size;
  uint8_t ties;
  bool is_orphan;
  const char *home; // The output section for an input section.
};

struct arranger {
  const struct env *env;
  const struct image *image;
  struct matches *matches;
  struct plan *plan;
  uint8_t *ties;  // By section id.
  int64_t excess; // How much too large the near sections still are.
  VEC(struct bulk) bulks;
  id_vec code;        // The sections that may go to a wing, in order.
  uint64_t code_size; // Of those that have not moved.
  bool allows_wings, has_moved;
};

static void note_ties(void *context, const struct reference *reference, unsigned worker UNUSED) {
  const struct arranger *arranger = context;
  struct reloc_range range = reference->type->range;
  bool is_absolute = !reloc_base_is_place(reference->type->base);
  if ((reference->remedies & (REMEDY_THUNK | REMEDY_WIDE_FIELD)) ||
      (reference->target_id == reference->site.section_id && !is_absolute))
    return;
  if (!is_absolute)
    relaxed_or(&arranger->ties[reference->site.section_id], TIE_REFERS);
  if (!reference->remedies && reference->target_id)
    relaxed_or(&arranger->ties[reference->target_id],
               TIE_IS_REFERRED | (is_absolute && range.minimum < 0 ? TIE_IS_LOW : 0));
}

static uint64_t room_of(const struct arranger *arranger, uint32_t id) {
  const struct chunks *chunks = arranger->image->chunks;
  return align_up(chunks->sizes[id], UINT64_C(1) << chunks->align_log2[id]);
}

static const char *far_home_of(const char *name) {
  static const char *const homes[][2] = {
      {".rodata", ".lrodata"}, {".data", ".ldata"}, {".bss", ".lbss"}};
  for (size_t i = 0; i < COUNT_OF(homes); i++)
    if (text_equal(name, homes[i][0]))
      return homes[i][1];
  return NULL;
}

static void survey_data(struct arranger *arranger, uint32_t output_id) {
  const struct output_section *output = &arranger->image->placement->outputs[output_id];
  const struct plan_output *planned = &arranger->plan->outputs.items[output_id];
  const struct reach_abi *abi = arranger->env->target->reach;
  uint64_t risky_size = abi->distance / RISKY_DIVISOR;
  const char *home = arranger->plan->default_script ? far_home_of(output->name) : NULL;
  uint8_t all_ties = 0;
  bool is_all_input = true;
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++) {
    uint8_t kind = arranger->image->sections->items[*id].kind;
    bool is_whole = kind == SECTION_PLAIN || kind == SECTION_COMMON;
    all_ties |= arranger->ties[*id];
    is_all_input &= is_whole;
    uint64_t least_size = arranger->ties[*id] ? risky_size : reach_bulky_size(abi);
    if (home && is_whole && room_of(arranger, *id) >= least_size)
      vec_push(&arranger->bulks,
               (struct bulk){*id, room_of(arranger, *id), arranger->ties[*id], false, home});
  }
  if (planned->origin == ORIGIN_ORPHAN && !planned->address && is_all_input &&
      output->size >= risky_size && !(output->flags & SHF_TLS) &&
      (output->type == SHT_PROGBITS || output->type == SHT_NOBITS))
    vec_push(&arranger->bulks, (struct bulk){output_id, output->size, all_ties, true, NULL});
}

static void survey_code(struct arranger *arranger, const struct output_section *output) {
  if (!arranger->plan->default_script || !text_after(output->name, ".text") ||
      text_equal(output->name, ".text.hot") || (output->flags & SHF_WRITE))
    return;
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++) {
    vec_push(&arranger->code, *id);
    arranger->code_size += room_of(arranger, *id);
  }
}

// In the default layout, the near sections are those before .ltext.
static void survey(struct arranger *arranger, const struct layout *layout) {
  const struct plan *plan = arranger->plan;
  uint32_t end_id = plan->default_script ? plan_find_output(plan, ".ltext") : 0;
  uint32_t rodata_id = plan_find_output(plan, ".rodata");
  bool has_stated_address = false;
  struct placed_steps steps = layout_steps(layout, 0);
  vec_each (item, &steps) {
    uint32_t id = item->step.id;
    if (item->step.kind != STATEMENT_OUTPUT)
      continue;
    if (id == end_id)
      break;
    const struct output_section *output = &arranger->image->placement->outputs[id];
    // A low wing would be of no use if the code came first.
    arranger->allows_wings |= id == rodata_id && !arranger->code.count;
    if (!output->index || !(output->flags & SHF_ALLOC) ||
        ((output->flags & SHF_TLS) && output->type == SHT_NOBITS))
      continue;
    has_stated_address |= plan->outputs.items[id].address != NULL;
    arranger->excess += (int64_t)output->size;
    if (output->flags & SHF_EXECINSTR)
      survey_code(arranger, output);
    else
      survey_data(arranger, id);
  }
  arranger->allows_wings &= plan->default_script && !has_stated_address;
}

static void move_section(struct arranger *arranger, uint32_t id, uint32_t rule_id) {
  struct matches *matches = arranger->matches;
  writable(matches->rule_ids)[id] = rule_id;
  writable(matches->output_ids)[id] = arranger->plan->rules.items[rule_id].output_id;
  arranger->has_moved = true;
}

// The flag gives the output section pages of its own.
static void move_far(struct arranger *arranger, uint32_t id, const char *home) {
  const struct plan *plan = arranger->plan;
  move_section(arranger, id, plan->outputs.items[plan_find_output(plan, home)].steps.items->id);
  writable(arranger->matches->traits)[id] |= arranger->env->target->sections.large_flag;
}

// What the wings can make up for.
static int64_t wing_capacity(const struct arranger *arranger) {
  return arranger->allows_wings ? (int64_t)(arranger->code_size / 2 - arranger->code_size / 16) : 0;
}

// Moves the bulks that have these ties, largest first, until `allowed` is all that is in excess.
static void move_bulks(struct arranger *arranger, bool are_referred, int64_t allowed) {
  keyed_id_vec order = {0};
  vec_each (bulk, &arranger->bulks)
    if (!(bulk->ties & TIE_REFERS) && !!(bulk->ties & TIE_IS_REFERRED) == are_referred)
      vec_push(&order, (struct keyed_id){~bulk->size, (uint32_t)(bulk - arranger->bulks.items)});
  sort_by_key(order.items, order.count);
  for (size_t i = 0; i < order.count && arranger->excess > allowed; i++) {
    const struct bulk *bulk = &arranger->bulks.items[order.items[i].id];
    if (bulk->is_orphan)
      plan_put_orphan_last(arranger->env, arranger->plan, arranger->image->placement, bulk->id);
    else
      move_far(arranger, bulk->id, bulk->home);
    arranger->has_moved = true;
    arranger->excess -= (int64_t)bulk->size;
  }
  vec_free(&order);
}

// This is the last resort for code, since libgcc cannot search the index that it then needs.
static void move_untied_code(struct arranger *arranger) {
  size_t kept_count = 0;
  vec_each (id, &arranger->code) {
    if (arranger->ties[*id] || arranger->excess <= wing_capacity(arranger)) {
      arranger->code.items[kept_count++] = *id;
      continue;
    }
    move_far(arranger, *id, ".ltext");
    arranger->excess -= (int64_t)room_of(arranger, *id);
    arranger->code_size -= room_of(arranger, *id);
  }
  arranger->code.count = kept_count;
}

// Whether taking all the untied code away would be enough.
static bool would_untied_code_do(const struct arranger *arranger) {
  struct arranger trial = *arranger;
  vec_each (id, &arranger->code) {
    if (!arranger->ties[*id]) {
      trial.excess -= (int64_t)room_of(arranger, *id);
      trial.code_size -= room_of(arranger, *id);
    }
  }
  return trial.excess <= wing_capacity(&trial);
}

// Fills a wing from the section at `at` on, in the direction of `step`. `size` is that of the code
// on that side.
static void fill_wing(struct arranger *arranger, uint32_t rule_id, size_t at, int step,
                      uint64_t size, uint8_t refused_ties) {
  uint64_t staying_size =
      min_u64(arranger->env->target->reach->distance / STAYING_DIVISOR, arranger->code_size / 16);
  for (int64_t moved = 0; moved < arranger->excess && size > staying_size; at += (size_t)step) {
    uint32_t id = arranger->code.items[at];
    size -= room_of(arranger, id);
    if (!(arranger->ties[id] & refused_ties)) {
      move_section(arranger, id, rule_id);
      moved += (int64_t)room_of(arranger, id);
    }
  }
}

// Each wing takes the excess, for then the other one and the middle fit. Both grow from the centre
// of the code, so that objects mostly stay whole, and hot code that is sorted first stays put.
static void make_wings(struct arranger *arranger) {
  size_t centre = 0;
  uint64_t size_before = 0;
  while (centre < arranger->code.count &&
         size_before + room_of(arranger, arranger->code.items[centre]) / 2 <
             arranger->code_size / 2)
    size_before += room_of(arranger, arranger->code.items[centre++]);
  uint32_t low_id = plan_insert_output(arranger->env, arranger->plan, ".text.low", ".rodata");
  uint32_t high_id = plan_insert_output(arranger->env, arranger->plan, ".text.high", ".ltext");
  arranger->matches->output_count = arranger->plan->outputs.count;
  arranger->has_moved = true;
  fill_wing(arranger, low_id, centre - 1, -1, size_before, 0);
  fill_wing(arranger, high_id, centre, 1, arranger->code_size - size_before, TIE_IS_LOW);
}

bool arrangement_improve(const struct tables *tables, const struct layout *layout,
                         struct matches *matches) {
  const struct env *env = tables->env;
  struct plan *plan = writable(matches->plan);
  if (plan->commands->regions.count || plan->commands->segments.count || plan->raw_format)
    return false;
  struct arranger arranger = {.env = env,
                              .image = &tables->image,
                              .matches = matches,
                              .plan = plan,
                              .ties = memory_alloc_zeroed(matches->sections->count, 1),
                              .excess = -(int64_t)reach_with_margin(env->target->reach)};
  references_visit(tables, note_ties, &arranger);
  survey(&arranger, layout);
  move_bulks(&arranger, false, 0);
  // The start of a bulk that code refers to may still be in reach at the end.
  if (!would_untied_code_do(&arranger))
    move_bulks(&arranger, true, wing_capacity(&arranger));
  if (would_untied_code_do(&arranger))
    move_untied_code(&arranger);
  if (arranger.excess > 0 && arranger.excess <= (int64_t)arranger.code_size &&
      arranger.allows_wings)
    make_wings(&arranger);
  vec_free(&arranger.bulks);
  vec_free(&arranger.code);
  memory_free(arranger.ties);
  return arranger.has_moved;
}
