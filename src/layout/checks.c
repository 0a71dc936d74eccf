// What makes a layout impossible: sections out of their regions, or on top of one another.
#include <inttypes.h>

#include "layout/state.h"

enum { LISTED_SECTION_LIMIT = 5, OVERLAP_LIMIT = 10 };

// --orphan-handling
void layout_report_orphans(const struct layout *layout) {
  const struct env *env = layout->env;
  enum orphan_handling handling = env->options->sections.orphan_handling;
  if (handling != ORPHANS_WARN && handling != ORPHANS_ERROR)
    return;
  vec_each (rule, &layout->plan->rules) {
    if (rule->syntax || !rule->output_id ||
        layout_planned(layout, rule->output_id)->origin == ORIGIN_SYMBOL_TABLE)
      continue;
    const struct run *run = &layout->runs[rule - layout->plan->rules.items];
    for (const uint32_t *id = run->members; id < run->members + run->tally.count; id++)
      // A script need not place the linker's .comment and .note.GNU-stack, nor SHT_GROUP under -r.
      // Secure gateways need no rule.
      if (*id != SYNTHETIC_COMMENT && *id != SYNTHETIC_STACK_NOTE && *id != SYNTHETIC_GATEWAYS &&
          layout->matches->sections->items[*id].type != SHT_GROUP)
        (handling == ORPHANS_WARN ? diag_warning : diag_error)(
            env->diag, "%s: no rule of the script matches this orphan section; it goes in %s",
            section_describe(env, layout->matches->sections, *id),
            layout_output(layout, rule->output_id)->name);
  }
}

static const char *list_largest(const struct layout *layout, uint32_t region_id) {
  const struct env *env = layout->env;
  keyed_id_vec outputs = {0}, inputs = {0};
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if (!layout_is_in_region(layout, *id, region_id))
      continue;
    vec_push(&outputs, (struct keyed_id){~output->size, *id});
    for (const uint32_t *at = output->members; at < output->members + output->member_count; at++)
      if (chunks_span(layout->chunks, *at))
        vec_push(&inputs, (struct keyed_id){~chunks_span(layout->chunks, *at), *at});
  }
  sort_by_key(outputs.items, outputs.count);
  sort_by_key(inputs.items, inputs.count);
  const char *text = "\n  its largest output sections:";
  for (size_t i = 0; i < min_u64(outputs.count, LISTED_SECTION_LIMIT); i++)
    text = text_format(env->arena, "%s\n  %10" PRIu64 "  %s", text, ~outputs.items[i].key,
                       layout_output(layout, outputs.items[i].id)->name);
  for (size_t i = 0; i < min_u64(inputs.count, LISTED_SECTION_LIMIT); i++)
    text = text_format(env->arena, "%s%s\n  %10" PRIu64 "  %s", text,
                       i ? "" : "\n  its largest input sections:", ~inputs.items[i].key,
                       section_describe(env, layout->matches->sections, inputs.items[i].id));
  vec_free(&outputs);
  vec_free(&inputs);
  return text;
}

struct overflow {
  uint32_t first_id; // The first output section that does not fit.
  uint64_t size;
};

static void check_fit(const struct layout *layout, uint32_t id, uint32_t region_id, uint64_t addr,
                      struct overflow *overflows) {
  const struct placed_region *region = &layout->regions[region_id].placed;
  const struct output_section *output = layout_output(layout, id);
  uint64_t size = output_memory_size(output);
  if (!region_id || range_fits(addr - region->origin, size, region->length))
    return;
  if (addr < region->origin) {
    script_error(layout->env, layout_planned(layout, id)->place,
                 "%s, at %#" PRIx64 ", is not within region %s, which starts at %#" PRIx64,
                 output->name, addr, layout->plan->commands->regions.items[region_id - 1].name,
                 region->origin);
    return;
  }
  struct overflow *overflow = &overflows[region_id];
  if (!overflow->first_id)
    overflow->first_id = id;
  overflow->size = max_u64(overflow->size, addr - region->origin + size - region->length);
}

static void check_regions(const struct layout *layout) {
  const struct script_layout *commands = layout->plan->commands;
  struct overflow *overflows =
      arena_array(layout->env->arena, struct overflow, commands->regions.count + 1);
  vec_each (id, &layout->placement.file_order) {
    const struct output_state *state = &layout->states[*id];
    const struct output_section *output = layout_output(layout, *id);
    const struct plan_output *planned = layout_planned(layout, *id);
    if (!(output->flags & SHF_ALLOC))
      continue;
    if (commands->regions.count && !state->region_id && !planned->address &&
        planned->syntax->overlay != OVERLAY_LATER && output_memory_size(output) &&
        !layout->plan->default_script)
      script_error(layout->env, planned->place, "no memory region is specified for %s; %s",
                   output->name,
                   planned->origin == ORIGIN_SCRIPT
                       ? "add >REGION after its closing brace"
                       : "it is an orphan, so describe it in the script or discard it");
    // Alignment may take a section past the region's end after all its members have spilled.
    if (layout->spill && !output->size)
      continue;
    check_fit(layout, *id, state->region_id, output->addr, overflows);
    if (output->type != SHT_NOBITS)
      check_fit(layout, *id, state->load_region_id, output->load_addr, overflows);
  }
  for (uint32_t id = 1; id <= commands->regions.count; id++)
    if (overflows[id].first_id)
      diag_error(layout->env->diag,
                 "region %s, of %" PRIu64 " bytes, overflowed by %" PRIu64
                 " bytes; %s is the first section that does not fit%s",
                 commands->regions.items[id - 1].name, layout->regions[id].placed.length,
                 overflows[id].size, layout_output(layout, overflows[id].first_id)->name,
                 list_largest(layout, id));
}

static bool check_address_space(const struct layout *layout) {
  uint64_t last_addr = layout->env->target->format.is_64_bit ? UINT64_MAX : UINT32_MAX;
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    uint64_t addr = max_u64(output->addr, output->type == SHT_NOBITS ? 0 : output->load_addr);
    if (!range_fits(addr, output->size ? output->size - 1 : 0, last_addr)) {
      script_error(layout->env, layout_planned(layout, *id)->place,
                   "%s, of %#" PRIx64 " bytes at %#" PRIx64 ", does not fit in the address space",
                   output->name, output->size, addr);
      return false;
    }
  }
  return true;
}

// Sections that start at one address share it on purpose if they are loaded from different ones,
// or if the script says that one of them is not loaded at all.
static bool is_overlay_pair(const struct layout *layout, uint32_t a_id, uint32_t b_id) {
  const struct output_section *a = layout_output(layout, a_id), *b = layout_output(layout, b_id);
  return a->addr == b->addr && (a->load_addr != b->load_addr ||
                                layout_planned(layout, a_id)->syntax->type == TYPE_NOLOAD ||
                                layout_planned(layout, b_id)->syntax->type == TYPE_NOLOAD);
}

// Checks load addresses if `as_loaded`, else run-time ones. Returns true if nothing overlaps.
static bool check_overlaps(const struct layout *layout, bool as_loaded) {
  keyed_id_vec spans = {0};
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if ((output->flags & SHF_ALLOC) &&
        (as_loaded ? output_file_size(output) : output_memory_size(output)))
      vec_push(&spans, (struct keyed_id){as_loaded ? output->load_addr : output->addr, *id});
  }
  sort_by_key(spans.items, spans.count);
  unsigned count = 0;
  for (size_t i = 1, furthest = 0; i < spans.count && count < OVERLAP_LIMIT; i++) {
    const struct keyed_id *span = &spans.items[i], *earlier = &spans.items[furthest];
    const struct output_section *a = layout_output(layout, earlier->id);
    const struct output_section *b = layout_output(layout, span->id);
    uint64_t a_last = earlier->key + a->size - 1, b_last = span->key + b->size - 1;
    if (span->key <= a_last && (as_loaded || !is_overlay_pair(layout, earlier->id, span->id))) {
      count++;
      diag_error(layout->env->diag,
                 "the %s of %s, %#" PRIx64 " to %#" PRIx64 ", overlap those of %s, %#" PRIx64
                 " to %#" PRIx64,
                 as_loaded ? "load addresses" : "addresses", b->name, span->key, b_last, a->name,
                 earlier->key, a_last);
    }
    if (b_last > a_last)
      furthest = i;
  }
  vec_free(&spans);
  return count == 0;
}

// The first member that takes room and has SHF_TLS, or lacks it; 0 if there is none.
static uint32_t first_member(const struct layout *layout, const struct output_section *output,
                             bool is_tls) {
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++)
    if (chunks_span(layout->chunks, *id) &&
        !!(layout->matches->sections->items[*id].flags & SHF_TLS) == is_tls)
      return *id;
  return 0;
}

static const char *blame_tls_member(const struct layout *layout,
                                    const struct output_section *output) {
  uint32_t id = first_member(layout, output, true);
  return id ? text_format(layout->env->arena, ", which holds the thread-local %s",
                          section_describe(layout->env, layout->matches->sections, id))
            : "";
}

static void check_holds_only_tls(const struct layout *layout, uint32_t id) {
  const struct output_section *output = layout_output(layout, id);
  uint32_t plain_id =
      layout->states[id].tally.missing_traits & SHF_TLS ? first_member(layout, output, false) : 0;
  if (plain_id)
    script_error(layout->env, layout_planned(layout, id)->place,
                 "%s is not thread-local, but is in %s%s; give the thread-local sections an output "
                 "section of their own",
                 section_describe(layout->env, layout->matches->sections, plain_id), output->name,
                 blame_tls_member(layout, output));
}

// Each thread gets a copy of the one range of PT_TLS, so only thread-local sections may lie in it.
static void check_tls(const struct layout *layout) {
  const struct output_section *last = NULL, *intruder = NULL;
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    struct script_place place = layout_planned(layout, *id)->place;
    if (!(output->flags & SHF_TLS)) {
      if (last && (output->flags & SHF_ALLOC) && output->size)
        intruder = output;
      continue;
    }
    check_holds_only_tls(layout, *id);
    if (intruder) {
      script_error(layout->env, place,
                   "thread-local sections must be adjacent, but %s comes before %s%s",
                   intruder->name, output->name, blame_tls_member(layout, output));
      return;
    }
    if (last && output->size && output->addr < last->addr + last->size)
      script_error(layout->env, place,
                   "thread-local sections must follow one another, but %s, at %#" PRIx64
                   ", starts before the end of %s",
                   output->name, output->addr, last->name);
    last = output;
  }
}

void layout_check_addresses(const struct layout *layout) {
  if (!check_address_space(layout) || !layout->env->options->policy.makes_segments)
    return;
  check_regions(layout);
  check_tls(layout);
  layout_check_headers(layout);
  if (!layout->env->options->layout.no_check_sections && check_overlaps(layout, false))
    check_overlaps(layout, true);
}
