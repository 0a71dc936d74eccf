#include "layout/spill.h"

#include "plan/rule_index.h"

// Moving a function away can add a thunk that is larger than it. After this many new starts for one
// output section, each frees twice as much beyond what is needed, so that there are few in all.
enum { EXACT_START_LIMIT = 8 };

struct spill {
  const struct env *env;
  const struct matches *unspilled;
  struct matches matches;
  struct rule_index *index;
  struct tally *candidates; // By output id: of the sections that could move to it or away.
  uint32_t *start_counts;   // By output id: how often it has made the layout start again.
  // By output id, or NULL: the least room that it takes in the trials. See find_claimed_size().
  uint64_t *claimed_sizes;
  bool has_dropped_trials;
};

// Synthetic sections, unwind tables and SHF_LINK_ORDER sections must each stay in one piece.
static bool is_movable(const struct section *section) {
  return section->kind != SECTION_SYNTHETIC && !section_is_unwind_table(section) &&
         !section->linked_id;
}

static const struct section_class *class_of_rule(const struct plan *plan, uint32_t rule_id) {
  const struct input_rule *syntax = plan->rules.items[rule_id].syntax;
  return syntax ? syntax->section_class : NULL;
}

// The rule by which a section would move on from `rule_id` to another output section, or RULE_NONE.
static uint32_t next_rule(const struct spill *spill, uint32_t id, uint32_t rule_id) {
  const struct plan *plan = spill->matches.plan;
  const struct section_table *sections = spill->matches.sections;
  const struct section_class *class = class_of_rule(plan, rule_id);
  if (!is_movable(&sections->items[id]) ||
      !(class || spill->env->options->layout.non_contiguous_regions))
    return RULE_NONE;
  uint32_t passed_id = plan->rules.items[rule_id].output_id, output_id;
  do {
    rule_id = rule_index_find_after(spill->index, 0, section_file(sections, id),
                                    &sections->items[id], rule_id);
    output_id = plan->rules.items[rule_id].output_id;
  } while (rule_id != RULE_NONE && (!output_id || output_id == passed_id));
  return class && class_of_rule(plan, rule_id) != class ? RULE_NONE : rule_id;
}

static void survey_candidates(struct spill *spill, const struct chunks *chunks) {
  const struct matches *matches = &spill->matches;
  for (uint32_t id = 1; id < matches->sections->count; id++) {
    if (!chunks_has(chunks, id) || !matches->output_ids[id])
      continue;
    struct tally tally = {.any_traits = matches->traits[id],
                          .align_log2 = chunks->align_log2[id],
                          .size_bits = chunks->sizes[id]};
    for (uint32_t rule_id = matches->rule_ids[id]; rule_id != RULE_NONE;
         rule_id = next_rule(spill, id, rule_id))
      tally_add(&spill->candidates[matches->plan->rules.items[rule_id].output_id], &tally);
  }
}

bool layout_may_spill(const struct env *env, const struct plan *plan) {
  return (env->options->layout.non_contiguous_regions || plan->commands->classes.count) &&
         plan->commands->regions.count;
}

static void undo_moves(struct spill *spill) {
  struct arena *arena = spill->env->arena;
  const struct matches *unspilled = spill->unspilled;
  size_t count = unspilled->sections->count;
  spill->matches.rule_ids = arena_copy(arena, unspilled->rule_ids, count, sizeof(uint32_t));
  spill->matches.output_ids = arena_copy(arena, unspilled->output_ids, count, sizeof(uint32_t));
}

struct spill *spill_create(const struct env *env, const struct matches *matches,
                           const struct chunks *chunks) {
  const struct plan *plan = matches->plan;
  if (!layout_may_spill(env, plan))
    return NULL;
  struct spill *spill = arena_new(env->arena, struct spill);
  *spill = (struct spill){.env = env,
                          .unspilled = matches,
                          .matches = *matches,
                          .index = rule_index_create(env, plan, RULES_ENABLED),
                          .candidates = arena_array(env->arena, struct tally, plan->outputs.count),
                          .start_counts = arena_array(env->arena, uint32_t, plan->outputs.count)};
  undo_moves(spill);
  if (env->options->layout.non_contiguous_regions)
    survey_candidates(spill, chunks);
  if (env->options->layout.non_contiguous_regions && env->options->policy.makes_gnu_image)
    spill->claimed_sizes = arena_array(env->arena, uint64_t, plan->outputs.count);
  return spill;
}

const struct matches *spill_matches(const struct spill *spill) {
  return &spill->matches;
}

void spill_add_candidates(struct layout *layout) {
  for (uint32_t id = 1; id < layout->placement.output_count; id++) {
    struct tally candidates = layout->spill->candidates[id];
    candidates.any_traits &= TRAIT_CONTENTS | SHF_EXECINSTR;
    // An output section that all have left stays in GNU ld's image, and aligns what follows it.
    if (!layout->env->options->policy.makes_gnu_image)
      candidates.size_bits = 0;
    tally_add(&layout->states[id].tally, &candidates);
  }
}

// Gives a section to the next output section that matches it. Returns whether there is one.
static bool move_on(struct spill *spill, uint32_t id) {
  struct matches *matches = &spill->matches;
  uint32_t rule_id = next_rule(spill, id, matches->rule_ids[id]);
  if (rule_id == RULE_NONE)
    return false;
  writable(matches->rule_ids)[id] = rule_id;
  writable(matches->output_ids)[id] = matches->plan->rules.items[rule_id].output_id;
  return true;
}

// Moves the members that end beyond the first `room` bytes of an output section.
static bool move_protruding(const struct layout *trial, const struct output_section *output,
                            uint64_t room) {
  bool has_moved = false;
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++)
    if (trial->placement.addrs[*id] - output->addr + chunks_span(trial->chunks, *id) > room)
      has_moved |= move_on(trial->spill, *id);
  return has_moved;
}

// If the members that overflow cannot move, the last sections before them in the region do, until
// `excess` bytes are free. `place` is the overflowing section's index in `file_order`.
static bool make_way(const struct layout *trial, size_t place, uint32_t region_id,
                     uint64_t excess) {
  uint64_t freed = 0;
  for (size_t i = place + 1; i-- > 0;) {
    uint32_t output_id = trial->placement.file_order.items[i];
    const struct output_section *output = layout_output(trial, output_id);
    if (!layout_is_in_region(trial, output_id, region_id))
      continue;
    for (uint32_t member = output->member_count; member-- > 0 && freed < excess;) {
      uint32_t id = output->members[member];
      if (trial->chunks->sizes[id] && move_on(trial->spill, id))
        freed += chunks_span(trial->chunks, id);
    }
  }
  return freed > 0;
}

// The room that an output section has in a region, from `addr`, where it runs or is loaded.
// UINT64_MAX if it fits there, or has nothing to do with that region.
static uint64_t find_short_room(const struct layout *layout, uint32_t output_id, uint32_t region_id,
                                uint64_t addr) {
  const struct placed_region *region = &layout->regions[region_id].placed;
  uint64_t offset = addr - region->origin,
           size = output_memory_size(layout_output(layout, output_id));
  if (!region_id || !layout_is_in_region(layout, output_id, region_id) || addr < region->origin ||
      !size || range_fits(offset, size, region->length))
    return UINT64_MAX;
  return region->length - min_u64(offset, region->length);
}

// ---- Trials ----

// Whether a statement in an output section would take room if the location counter were at `addr`.
static bool takes_room_at(struct layout *trial, uint32_t output_id, struct step step,
                          uint64_t addr) {
  if (step.kind != STATEMENT_ASSIGNMENT || step.statement->assignment.name)
    return step.kind == STATEMENT_DATA;
  trial->current_id = output_id;
  trial->dot = addr;
  struct value value = layout_evaluate(trial, step.statement->assignment.value);
  if (value.base == VALUE_NUMBER)
    value.base = output_id;
  return layout_absolute(trial, value) > addr;
}

// GNU ld chooses all places in one pass, in which an output section may take more room than it
// keeps. It has the padding before the first member that leaves. The location counter then stands
// at the region's end, and if anything needs padding there, the region counts as full.
static uint64_t find_claimed_size(struct layout *trial, uint32_t output_id, uint64_t room) {
  uint64_t start = layout_output(trial, output_id)->addr, claimed = 0;
  bool is_at_end = false;
  vec_each (item, &trial->states[output_id].steps) {
    if (is_at_end && takes_room_at(trial, output_id, item->step, start + room))
      return room + 1;
    for (uint32_t i = 0; i < item->member_count; i++) {
      uint32_t id = item->members[i];
      if (is_at_end && (start + room) % (UINT64_C(1) << trial->chunks->align_log2[id]))
        return room + 1;
      if (!is_at_end)
        claimed = trial->placement.addrs[id] - start;
      is_at_end |= claimed + trial->chunks->sizes[id] > room;
    }
  }
  return claimed;
}

uint64_t spill_spare_size(const struct layout *layout, uint32_t output_id) {
  uint64_t claimed = layout->spill->claimed_sizes ? layout->spill->claimed_sizes[output_id] : 0;
  return claimed - min_u64(claimed, layout_output(layout, output_id)->size);
}

bool spill_after_trial(struct layout *trial) {
  struct spill *spill = trial->spill;
  vec_each (id, &trial->placement.file_order) {
    const struct output_section *output = layout_output(trial, *id);
    uint64_t room = find_short_room(trial, *id, trial->states[*id].region_id, output->addr);
    if (!move_protruding(trial, output, room))
      continue;
    if (spill->claimed_sizes)
      spill->claimed_sizes[*id] =
          max_u64(spill->claimed_sizes[*id], find_claimed_size(trial, *id, room));
    return true;
  }
  spill->claimed_sizes = NULL;
  return false;
}

// ---- The real layout ----

enum relief { RELIEF_NOT_NEEDED, RELIEF_GIVEN, RELIEF_IMPOSSIBLE };

// `place` is an output section's index in `file_order`.
static enum relief relieve(const struct layout *layout, size_t place, uint32_t region_id,
                           uint64_t addr) {
  uint32_t output_id = layout->placement.file_order.items[place];
  const struct output_section *output = layout_output(layout, output_id);
  uint64_t room = find_short_room(layout, output_id, region_id, addr);
  if (room == UINT64_MAX)
    return RELIEF_NOT_NEEDED;
  uint32_t *start_count = &layout->spill->start_counts[output_id];
  uint64_t spare = *start_count > EXACT_START_LIMIT
                       ? UINT64_C(1) << min_u64(*start_count - EXACT_START_LIMIT, 32)
                       : 0;
  const struct placed_region *region = &layout->regions[region_id].placed;
  uint64_t excess = addr - region->origin + output_memory_size(output) - region->length;
  if (!move_protruding(layout, output, room - min_u64(spare, room)) &&
      !make_way(layout, place, region_id, excess + spare))
    return RELIEF_IMPOSSIBLE;
  ++*start_count;
  return RELIEF_GIVEN;
}

// Finds the first overfull region from which sections can move, and moves them.
static enum relief relieve_first(const struct layout *layout) {
  bool is_overfull = false;
  for (size_t place = 0; place < layout->placement.file_order.count; place++) {
    uint32_t id = layout->placement.file_order.items[place];
    const struct output_section *output = layout_output(layout, id);
    enum relief running = relieve(layout, place, layout->states[id].region_id, output->addr);
    if (running == RELIEF_GIVEN)
      return RELIEF_GIVEN;
    enum relief loading =
        relieve(layout, place, layout->states[id].load_region_id, output->load_addr);
    if (loading == RELIEF_GIVEN)
      return RELIEF_GIVEN;
    is_overfull |= running == RELIEF_IMPOSSIBLE || loading == RELIEF_IMPOSSIBLE;
  }
  return is_overfull ? RELIEF_IMPOSSIBLE : RELIEF_NOT_NEEDED;
}

static void report_moves(const struct spill *spill) {
  const struct matches *before = spill->unspilled, *after = &spill->matches;
  const struct plan *plan = before->plan;
  for (uint32_t id = 1; id < before->sections->count; id++)
    if (before->output_ids[id] != after->output_ids[id])
      diag_warning(spill->env->diag, "%s: there is no room for it in %s, so it goes in %s",
                   section_describe(spill->env, before->sections, id),
                   plan->outputs.items[before->output_ids[id]].syntax->name,
                   plan->outputs.items[after->output_ids[id]].syntax->name);
}

bool spill_after_refit(const struct layout *layout) {
  struct spill *spill = layout->spill;
  enum relief relief = relieve_first(layout);
  if (relief == RELIEF_GIVEN)
    return true;
  // The trials may have moved too much: they leave room unused, and code may have shrunk since.
  if (relief == RELIEF_IMPOSSIBLE && !spill->has_dropped_trials) {
    spill->has_dropped_trials = true;
    undo_moves(spill);
    return true;
  }
  if (spill->env->run->warn_non_contiguous)
    report_moves(spill);
  rule_index_destroy(spill->index);
  return false;
}
