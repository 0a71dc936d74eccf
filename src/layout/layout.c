// Runs passes until the addresses, the program headers and the sizes that depend on them agree.
#include "layout/layout.h"

#include "layout/spill.h"

// The header count may shrink only in the first few passes, so that it cannot swing for ever.
enum { SHRINKING_PASS_LIMIT = 4, REFIT_LIMIT = 100 };

static struct layout *arrange(const struct env *env, const struct matches *matches,
                              struct spill *spill, const struct symbol_table *symbols,
                              const struct chunks *chunks, struct section_ranks ranks) {
  const struct plan *plan = matches->plan;
  struct arena *arena = env->arena;
  size_t section_count = matches->sections->count, output_count = plan->outputs.count;
  struct layout *layout = arena_new(arena, struct layout);
  *layout = (struct layout){
      .env = env,
      .plan = plan,
      .matches = matches,
      .symbols = symbols,
      .chunks = chunks,
      .ranks = ranks,
      .spill = spill,
      .placement = {.outputs = arena_array(arena, struct output_section, output_count),
                    .output_count = output_count,
                    .output_ids = arena_array(arena, uint32_t, section_count),
                    .addrs = arena_array(arena, uint64_t, section_count),
                    .code_padding = arena_array(arena, uint32_t, section_count),
                    .assigned = arena_array(arena, struct assigned_value, symbols->assigned_count)},
      .page_size = env->options->layout.max_page_size
                       ? env->options->layout.max_page_size
                       : max_u64(env->target->max_page_size, env->options->layout.common_page_size),
      .runs = arena_array(arena, struct run, plan->rules.count),
      .states = arena_array(arena, struct output_state, output_count),
      .regions = arena_array(arena, struct region_state, plan->commands->regions.count + 1),
      .values = arena_array(arena, struct symbol_state, plan->symbols.count),
  };
  layout->least_page_size = min_u64(layout->page_size, env->target->common_page_size);
  layout_edit_output(layout, 0)->name = "";
  layout_gather(layout);
  if (spill)
    spill_add_candidates(layout);
  layout_sort_members(layout, ranks);
  if (env->options->policy.leaves_room)
    layout_make_shares(layout);
  layout_choose_outputs(layout);
  vec_each (id, &layout->folded_ids)
    writable(layout->placement.output_ids)[*id] =
        layout->placement.output_ids[chunks->leader_ids[*id]];
  layout_report_orphans(layout);
  layout_check_cross_refs(layout);
  if (env->options->policy.makes_segments) {
    layout_decide_stack(layout);
    layout->header_use = layout_find_header_use(layout);
  }
  return layout;
}

const struct placement *layout_placement(const struct layout *layout) {
  return &layout->placement;
}

bool layout_has_addresses(const struct layout *layout) {
  return layout->reports_errors;
}

enum raw_format layout_raw_format(const struct layout *layout) {
  return layout->plan->raw_format;
}

struct placed_steps layout_steps(const struct layout *layout, uint32_t output_id) {
  const placed_step_vec *steps = &layout->states[output_id].steps;
  return (struct placed_steps){steps->items, steps->count};
}

const struct placed_region *layout_region(const struct layout *layout, uint32_t region_id) {
  return &layout->regions[region_id].placed;
}

// A script may put small data after other things in one output section. The area then starts at the
// rule for .sdata, or at an earlier one that has gathered small data.
static uint64_t small_area_offset(const struct layout *layout, const struct plan_symbol *symbol) {
  const struct matches *matches = layout->matches;
  if (matches->output_ids[symbol->area_id] != symbol->output_id)
    return 0;
  vec_each (item, &layout->states[symbol->output_id].steps) {
    const char *first = item->member_count ? matches->sections->items[item->members[0]].name : "";
    if (item->step.kind == STATEMENT_INPUT &&
        (item->step.id == matches->rule_ids[symbol->area_id] || text_after(first, ".sdata") ||
         text_after(first, ".sbss")))
      return item->addr - layout_output(layout, symbol->output_id)->addr;
  }
  return 0;
}

static struct value builtin_value(const struct layout *layout, const struct plan_symbol *symbol) {
  switch (symbol->role) {
  case ROLE_SECTION_START:
    return (struct value){0, symbol->output_id};
  case ROLE_SECTION_END:
    return (struct value){layout_output(layout, symbol->output_id)->size, symbol->output_id};
  case ROLE_SMALL_DATA:
    return (struct value){small_area_offset(layout, symbol) + layout->env->target->small_data.bias,
                          symbol->output_id};
  case ROLE_TLS_BASE:
    return (struct value){0, layout->first_tls_id};
  default:
    // A weak reference to __ehdr_start is how a program asks whether the headers are loaded.
    if (layout->headers.is_present || text_equal(symbol->name, "__ehdr_start"))
      return (struct value){layout->headers.addr, VALUE_ABSOLUTE};
    return (struct value){0, layout->states[0].neighbour_id};
  }
}

static void publish_symbols(struct layout *layout) {
  for (size_t i = 0; i < layout->plan->symbols.count; i++) {
    const struct plan_symbol *own = &layout->plan->symbols.items[i];
    const struct symbol *symbol = &layout->symbols->items[own->symbol_id];
    struct symbol_state *state = &layout->values[i];
    if (!own->symbol_id || symbol->kind < SYMBOL_ASSIGNED)
      continue;
    if (own->role != ROLE_SCRIPT)
      state->value = builtin_value(layout, own);
    uint32_t home_id = state->value.base         ? state->value.base
                       : state->source.output_id ? state->source.output_id
                                                 : state->near_id;
    uint64_t value = layout_absolute(layout, state->value) | state->source.mode_bit;
    writable(layout->placement.assigned)[symbol->assigned_index] = (struct assigned_value){
        layout->env->target->format.is_64_bit ? value : (uint32_t)value,
        symbol->kind == SYMBOL_ASSIGNED ? layout->states[home_id].neighbour_id : 0};
  }
}

// Every number that a pass can read from the pass before. The layout is settled when none changes.
struct snapshot {
  VEC(uint64_t) numbers;
  size_t at;
  const char *changed_name; // Of the first thing that differs from the pass before, or NULL.
};

static void record(struct snapshot *snapshot, const char *name, uint64_t number) {
  if (snapshot->at == snapshot->numbers.count)
    vec_push(&snapshot->numbers, ~number);
  uint64_t *kept = &snapshot->numbers.items[snapshot->at++];
  if (*kept != number && !snapshot->changed_name)
    snapshot->changed_name = name;
  *kept = number;
}

static void take_snapshot(const struct layout *layout, struct snapshot *snapshot) {
  snapshot->at = 0;
  snapshot->changed_name = NULL;
  for (size_t i = 0; i < layout->plan->symbols.count; i++)
    record(snapshot, layout->plan->symbols.items[i].name,
           layout_absolute(layout, layout->values[i].value));
  for (uint32_t id = 1; id < layout->placement.output_count; id++) {
    const struct output_section *output = layout_output(layout, id);
    record(snapshot, output->name, output->addr);
    record(snapshot, output->name, output->load_addr);
    record(snapshot, output->name, output->size);
    vec_each (item, &layout->states[id].steps)
      record(snapshot, output->name, item->addr);
  }
  for (size_t i = 0; i < layout->plan->commands->regions.count; i++) {
    const char *name = layout->plan->commands->regions.items[i].name;
    record(snapshot, name, layout->regions[i + 1].placed.origin);
    record(snapshot, name, layout->regions[i + 1].placed.length);
  }
  record(snapshot, "the program header table", layout->reserved_segment_count);
  record(snapshot, "the program header table", layout->segments.count);
  record(snapshot, "the program header table", layout->headers.is_present);
}

static void run_whole_pass(struct layout *layout, bool may_shrink_headers) {
  layout_run_pass(layout);
  vec_each (id, &layout->folded_ids)
    writable(layout->placement.addrs)[*id] =
        layout->placement.addrs[layout->chunks->leader_ids[*id]];
  layout_plan_segments(layout, true);
  if (may_shrink_headers || layout->segments.count > layout->reserved_segment_count)
    layout->reserved_segment_count = layout->segments.count;
  layout->placement.tls = layout_tls_segment(layout);
  publish_symbols(layout);
}

static bool settle_addresses(struct layout *layout, bool is_first) {
  if (is_first) {
    layout_plan_segments(layout, false);
    layout->reserved_segment_count = layout->segments.count;
  }
  struct snapshot snapshot = {0};
  bool is_settled = false;
  for (unsigned count = 0; count < PLAN_PASS_LIMIT && !is_settled; count++) {
    run_whole_pass(layout, is_first && count < SHRINKING_PASS_LIMIT);
    take_snapshot(layout, &snapshot);
    is_settled = !layout_sort_by_links(layout) && !snapshot.changed_name;
  }
  vec_free(&snapshot.numbers);
  if (!is_settled)
    diag_error(layout->env->diag,
               "the layout does not settle: %s still changes after %d passes; look for an "
               "address that depends on itself",
               snapshot.changed_name ? snapshot.changed_name : "the order of linked sections",
               PLAN_PASS_LIMIT);
  return is_settled;
}

// Tries layouts until no more sections can move to a region with room. Trials report nothing; the
// real layout reports what is still wrong.
static void spill_by_trials(const struct env *env, struct spill *spill,
                            const struct symbol_table *symbols, const struct chunks *chunks,
                            struct section_ranks ranks) {
  struct env muted = env_muted(env);
  struct layout *trial;
  do
    trial = arrange(&muted, spill_matches(spill), spill, symbols, chunks, ranks);
  while (settle_addresses(trial, true) && spill_after_trial(trial));
}

struct layout *layout_create(const struct env *env, const struct matches *matches,
                             const struct symbol_table *symbols, const struct chunks *chunks,
                             const uint32_t *object_findings) {
  struct section_ranks ranks = {.by_symbol =
                                    symbol_order_ranks(env, symbols, chunks, matches->output_ids)};
  ranks.by_name = name_order_ranks(env, chunks);
  ranks.by_reach = reach_order_ranks(env, matches->sections, object_findings);
  struct spill *spill = spill_create(env, matches, chunks);
  if (spill)
    spill_by_trials(env, spill, symbols, chunks, ranks);
  return arrange(env, spill ? spill_matches(spill) : matches, spill, symbols, chunks, ranks);
}

void layout_rearrange(struct layout *layout) {
  const struct env *env = layout->env;
  struct env muted = env_muted(env);
  *layout = *arrange(&muted, layout->matches, layout->spill, layout->symbols, layout->chunks,
                     layout->ranks);
  layout->env = env;
  if (layout->spill)
    layout_check_cross_refs(layout);
}

static void forget_placed_runs(struct layout *layout) {
  for (size_t id = 0; id < layout->plan->rules.count; id++)
    layout->runs[id].is_placed = false;
}

bool layout_sweep(struct layout *layout, layout_visitor *visit, void *context) {
  layout->visit = visit;
  layout->visit_context = context;
  layout_run_pass(layout);
  layout->visit = NULL;
  forget_placed_runs(layout);
  return settle_addresses(layout, false);
}

struct assigned_value layout_swept_value(const struct layout *layout, size_t symbol_index) {
  struct value value = layout->values[symbol_index].value;
  // GNU ld moves __stop_NAME from the section's start to its end only after relaxation.
  if (layout->plan->symbols.items[symbol_index].role == ROLE_SECTION_END)
    value.number = 0;
  return (struct assigned_value){layout_absolute(layout, value), value.base};
}

bool layout_has_relro(const struct layout *layout) {
  vec_each (segment, &layout->segments)
    if (segment->type == PT_GNU_RELRO)
      return true;
  return false;
}

bool layout_foresees_headers(const struct layout *layout) {
  size_t listed_count = 0, load_count = 0;
  vec_each (segment, &layout->segments) {
    listed_count += segment->request != NULL;
    load_count += segment->type == PT_LOAD;
  }
  return layout->reads_header_size &&
         (listed_count ? listed_count == layout->segments.count : load_count == 2);
}

static bool settle_sizes(struct layout *layout, layout_refit *refit, void *context) {
  for (unsigned count = 0; count < REFIT_LIMIT; count++) {
    if (!settle_addresses(layout, layout->pass == 0))
      return false;
    if (!refit(context))
      return !diag_failed(layout->env->diag);
    forget_placed_runs(layout);
  }
  diag_error(layout->env->diag,
             "the layout does not settle: sizes that depend on addresses still change after %d "
             "rounds",
             REFIT_LIMIT);
  return false;
}

bool layout_settle(const struct env *env, struct layout *layout, layout_refit *refit,
                   void *context) {
  if (diag_failed(env->diag) || !settle_sizes(layout, refit, context))
    return true;
  if (layout->spill && spill_after_refit(layout))
    return false;
  layout->reports_errors = true;
  run_whole_pass(layout, false);
  if (env->run->print_memory_usage)
    layout_print_memory_usage(layout);
  layout_check_addresses(layout);
  if (!diag_failed(env->diag))
    layout_place_loaded(layout);
  return true;
}
