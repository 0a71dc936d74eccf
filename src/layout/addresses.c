// One pass over the plan: moves the location counter, and gives every section and symbol its
// address.
#include <inttypes.h>

#include "input/section_table.h"
#include "layout/spill.h"
#include "model/shrunk.h"

struct pass {
  struct layout *layout;
  uint32_t near_id;       // The output section for symbols that are assigned between sections.
  size_t first_unsettled; // The first step whose symbol should go with the next section instead.
  uint32_t tls_zeros_id;  // The last loaded section, if it was zeroed TLS.
  uint32_t occupant_id;   // The last section that took memory; 0 after a jump in address.
  uint32_t previous_id;   // The last loaded section that is in the file.
  uint32_t overlay_id;    // The first section of the latest overlay.
  uint64_t overlay_end;
  bool has_fill; // The section being filled has a pattern in force.
};

// Relaxation trims the alignment padding inside a section on the assumption that the section starts
// at least that aligned, so SUBALIGN cannot go lower. A section that merging emptied is as if gone.
static uint64_t subalignment_of(const struct layout *layout, uint32_t id, uint64_t alignment) {
  if (layout->chunks->owners[id] == OWNER_MERGE && !layout->chunks->sizes[id])
    return 1;
  const struct shrunk_section *shrunk = shrunk_section_of(layout->chunks, id);
  for (uint32_t i = 0; shrunk && !shrunk->pads_in_place && i < shrunk->cut_count; i++)
    alignment = max_u64(alignment, 1ULL << shrunk->cuts[i].site.align_log2);
  return alignment;
}

// The loop that every member goes through. `padding` is NULL unless no-ops fill the gaps.
static ALWAYS_INLINE uint64_t place_members(struct layout *layout, const struct run *run,
                                            uint64_t forced_alignment, uint32_t *padding) {
  const uint32_t *members = run->members;
  const uint64_t *sizes = layout->chunks->sizes;
  const uint8_t *align_log2 = layout->chunks->align_log2;
  const uint32_t *tail_sizes = layout->chunks->tail_sizes;
  uint64_t *addrs = writable(layout->placement.addrs);
  uint64_t dot = run->start;
  for (size_t i = 0, count = run->tally.count; i < count; i++) {
    uint32_t id = members[i];
    uint64_t addr = align_up(dot, forced_alignment ? subalignment_of(layout, id, forced_alignment)
                                                   : 1ULL << align_log2[id]);
    addrs[id] = addr;
    if (padding)
      padding[id] = (uint32_t)(addr - dot);
    dot = addr + sizes[id] + (UNLIKELY(tail_sizes) ? tail_sizes[id] : 0);
  }
  return dot;
}

// A run that moves by a multiple of every alignment in it keeps its gaps.
static void shift_run(struct layout *layout, struct run *run, uint64_t shift) {
  uint64_t *addrs = writable(layout->placement.addrs);
  for (size_t i = 0, count = shift ? run->tally.count : 0; i < count; i++)
    addrs[run->members[i]] += shift;
  run->start += shift;
  run->end += shift;
}

// For layout_sweep(): places the members one at a time, each after the visitor has seen it.
static void sweep_run(struct layout *layout, const struct run *run, uint64_t forced_alignment) {
  for (size_t i = 0; i < run->tally.count; i++) {
    layout->visit(layout->visit_context, run->members[i]);
    struct run one = {.members = &run->members[i], .tally.count = 1, .start = layout->dot};
    layout->dot = place_members(layout, &one, forced_alignment, NULL);
  }
}

// Until that pass reaches them, the members of an output section move with its start.
static void shift_members(struct layout *layout, const struct output_section *output,
                          uint64_t shift) {
  for (size_t i = 0; i < output->member_count; i++)
    writable(layout->placement.addrs)[output->members[i]] += shift;
}

static void place_run(const struct pass *pass, struct run *run, uint64_t forced_alignment) {
  struct layout *layout = pass->layout;
  if (run->tally.count && !run->shares.count)
    layout->dot += chunks_head_size(layout->chunks, run->members[0]);
  uint64_t shift = layout->dot - run->start;
  if (run->is_placed && !(shift && run->shares.count) &&
      run->forced_alignment == forced_alignment &&
      shift % max_u64(forced_alignment, 1ULL << run->tally.align_log2) == 0) {
    shift_run(layout, run, shift);
  } else {
    const struct output_section *output = layout_output(layout, layout->current_id);
    bool pads_code = output->index && output_pads_with_no_ops(layout->env->target, output);
    uint32_t *padding =
        pads_code && !pass->has_fill ? writable(layout->placement.code_padding) : NULL;
    run->is_placed = true;
    run->start = layout->dot;
    run->forced_alignment = forced_alignment;
    run->end = run->shares.count            ? layout_place_shares(layout, run, padding)
               : UNLIKELY(forced_alignment) ? place_members(layout, run, forced_alignment, padding)
                                            : place_members(layout, run, 0, padding);
  }
  layout->dot = run->end;
}

static void move_dot(struct layout *layout, struct placed_step *item) {
  const struct statement *statement = item->step.statement;
  struct value value = layout_evaluate(layout, statement->assignment.value);
  item->value = value.number;
  if (statement->assignment.value->kind == EXPR_ASSERT)
    return;
  if (value.base == VALUE_NUMBER)
    value.base = layout->current_id;
  item->value = layout_absolute(layout, value);
  if (layout->current_id && item->value < layout->dot)
    layout_error(layout, statement->place,
                 "the location counter cannot move backwards in %s, from %#" PRIx64 " to %#" PRIx64,
                 layout_output(layout, layout->current_id)->name, layout->dot, item->value);
  else
    layout->dot = item->value;
}

// The value of a data statement such as LONG, or of a FILL. It is evaluated as if outside the
// section, so that a number is not taken for an offset.
static uint64_t evaluate_bytes(struct layout *layout, const struct expr *expr) {
  uint32_t id = layout->current_id;
  layout->current_id = 0;
  uint64_t value = expr ? layout_evaluate_number(layout, expr) : 0;
  layout->current_id = id;
  return value;
}

// The steps that may stand both inside and outside a section.
static void run_plain_step(const struct pass *pass, struct placed_step *item) {
  struct layout *layout = pass->layout;
  const struct statement *statement = item->step.statement;
  if (item->step.kind == STATEMENT_ASSERT)
    item->value = layout_evaluate(layout, statement->assertion).number;
  else if (!statement->assignment.name)
    move_dot(layout, item);
  else if (!item->is_idle)
    item->value = layout_assign(layout, &statement->assignment,
                                layout->current_id ? layout->current_id : pass->near_id);
}

static void run_inner_step(struct pass *pass, struct placed_step *item, uint64_t forced_alignment) {
  struct layout *layout = pass->layout;
  const struct statement *statement = item->step.statement;
  switch (item->step.kind) {
  case STATEMENT_INPUT:
    if (layout->visit)
      sweep_run(layout, &layout->runs[item->step.id], forced_alignment);
    else
      place_run(pass, &layout->runs[item->step.id], forced_alignment);
    break;
  case STATEMENT_DATA:
    item->value = evaluate_bytes(layout, statement->data.value);
    layout->dot += statement->data.size;
    break;
  case STATEMENT_FILL:
    item->value = evaluate_bytes(layout, statement->fill->value);
    pass->has_fill = true;
    break;
  default:
    run_plain_step(pass, item);
  }
}

static void fill_output(struct pass *pass, uint32_t id, uint64_t forced_alignment) {
  struct layout *layout = pass->layout;
  struct output_section *output = layout_edit_output(layout, id);
  struct output_state *state = &layout->states[id];
  layout->current_id = id;
  layout->dot = output->addr;
  pass->has_fill = layout_planned(layout, id)->syntax->fill;
  vec_each (item, &state->steps) {
    item->addr = layout->dot;
    run_inner_step(pass, item, forced_alignment);
    // An output section that is left out of the file takes no room, even for alignment.
    if (!state->is_present)
      layout->dot = output->addr;
    item->size = layout->dot - item->addr;
    // Checked at each step, since the final size would not show a wrap around 2^64.
    if (layout->dot - output->addr < item->addr - output->addr)
      layout_error(layout, layout_planned(layout, id)->place,
                   "%s does not fit in the address space: the location counter wraps at %#" PRIx64,
                   output->name, item->addr);
  }
  layout->current_id = 0;
  output->size = layout->dot - output->addr;
}

// 0 if `expr` is NULL.
static uint64_t evaluate_alignment(struct layout *layout, const struct expr *expr) {
  if (!expr)
    return 0;
  unsigned log2 = log2_ceil(layout_evaluate_number(layout, expr));
  if (log2 <= SECTION_ALIGN_LIMIT_LOG2)
    return 1ULL << log2;
  layout_error(layout, expr->place, "an alignment may be at most 2^%d", SECTION_ALIGN_LIMIT_LOG2);
  return 1;
}

struct alignments {
  uint64_t stated; // By ALIGN after the colon; at least 1.
  uint64_t forced; // By SUBALIGN, or 0.
  uint64_t start;  // What the address was rounded to.
  uint64_t gap;    // How far that moved it.
};

// A section that a script inserts stays next to the symbols that the script puts before it. lld
// keeps permissions apart there too, so as ld.lld it stays only if there is such a statement.
static bool stays_in_place(const struct layout *layout, uint32_t id) {
  const struct plan *plan = layout->plan;
  const struct plan_output *planned = layout_planned(layout, id);
  if (!planned->place.source || plan_is_in_default_script(plan, planned->place) ||
      planned->is_floating)
    return false;
  if (!plan->policy->reads_lld_scripts || !layout->step_index)
    return true;
  const struct step *before = &layout->states[0].steps.items[layout->step_index - 1].step;
  return before->kind == STATEMENT_ASSIGNMENT &&
         !plan_is_in_default_script(plan, before->statement->place);
}

// Moves `addr` on by a page if the section would share one with a section of other permissions. The
// default script cannot do that: it does not know which orphans and large sections there will be,
// nor their flags. Read-only data may share a page with code, as it does when the code comes first.
static uint64_t separate_from_previous(const struct pass *pass, uint32_t id, uint64_t addr) {
  const struct layout *layout = pass->layout;
  if (!layout->plan->default_script || stays_in_place(layout, id) ||
      !layout_is_loaded(layout, id) || !pass->occupant_id || layout->states[id].is_relro ||
      layout->env->options->layout.paging == PAGING_NONE || layout->plan->raw_format)
    return addr;
  const struct output_section *output = layout_output(layout, id);
  const struct output_section *last = layout_output(layout, pass->occupant_id);
  bool is_large = output->flags & layout->env->target->sections.large_flag;
  uint64_t kept_apart = SHF_WRITE | (is_large || (output->flags & SHF_WRITE) ? SHF_EXECINSTR : 0);
  bool differs = ((last->flags ^ output->flags) & kept_apart) ||
                 (last->type == SHT_NOBITS && output->type != SHT_NOBITS);
  bool shares_page =
      addr >= last->addr && addr < align_up(last->addr + last->size, layout->page_size);
  return differs && shares_page ? addr + layout->page_size : addr;
}

static uint64_t choose_address(const struct pass *pass, uint32_t id, struct alignments *align) {
  struct layout *layout = pass->layout;
  const struct plan_output *planned = layout_planned(layout, id);
  const struct output_state *state = &layout->states[id];
  const struct output_section *output = layout_output(layout, id);
  align->start = planned->address && id != layout->first_tls_id ? align->stated : output->alignment;
  uint64_t addr = layout->regions[state->region_id].placed.next_addr;
  if (planned->address) {
    addr = layout_evaluate_number(layout, planned->address);
    // lld does not round a stated address, even with ALIGN.
    if (plan_is_lld_section(layout->plan, id) && id != layout->first_tls_id)
      align->start = 1;
  } else if (planned->syntax->overlay == OVERLAY_LATER) {
    align->start = 1;
    addr = layout_output(layout, pass->overlay_id)->addr;
  } else if (state->has_no_address) {
    addr = 0;
  } else if (pass->tls_zeros_id && output_is_tls_zeros(output)) {
    const struct output_section *earlier = layout_output(layout, pass->tls_zeros_id);
    addr = earlier->addr + earlier->size;
  } else {
    addr = separate_from_previous(pass, id, addr);
  }
  align->gap = align_up(addr, align->start) - addr;
  return addr + align->gap;
}

// With lld, a section inherits no load region. Neighbours that have the same regions and flags are
// as far apart where they are loaded as in memory, so one loop can copy them all. Any other section
// is aligned in its load region.
static uint64_t load_address_for_lld(const struct pass *pass, uint32_t id) {
  const struct layout *layout = pass->layout;
  const struct output_state *state = &layout->states[id];
  const struct output_state *previous_state = &layout->states[pass->previous_id];
  const struct output_section *output = layout_output(layout, id);
  const struct output_section *previous = layout_output(layout, pass->previous_id);
  bool follows = previous_state->region_id == state->region_id &&
                 previous_state->load_region_id == state->load_region_id &&
                 (output->flags & SHF_ALLOC);
  bool is_alike = previous->type != SHT_NOBITS && !layout_planned(layout, id)->address &&
                  output_segment_flags(previous) == output_segment_flags(output);
  if (state->load_region_id && !(follows && is_alike))
    return align_up(layout->regions[state->load_region_id].placed.next_addr, output->alignment);
  return output->addr + (follows ? previous->load_addr - previous->addr : 0);
}

static uint64_t choose_load_address(const struct pass *pass, uint32_t id,
                                    const struct alignments *align) {
  struct layout *layout = pass->layout;
  const struct output_description *syntax = layout_planned(layout, id)->syntax;
  const struct output_state *state = &layout->states[id];
  const struct output_section *output = layout_output(layout, id);
  if (syntax->load_address)
    return layout_evaluate_number(layout, syntax->load_address);
  if (plan_is_lld_section(layout->plan, id) && !syntax->overlay && !syntax->aligns_with_input)
    return load_address_for_lld(pass, id);
  if (state->load_region_id) {
    uint64_t next = layout->regions[state->load_region_id].placed.next_addr;
    if (syntax->aligns_with_input)
      return next + align->gap;
    return align_up(next, state->load_region_id == state->region_id ? align->start : align->stated);
  }
  uint32_t last_id = layout->regions[state->region_id].last_output_id;
  const struct output_section *last = layout_output(layout, last_id);
  if (!last_id || !(output->flags & SHF_ALLOC))
    return output->addr;
  if (syntax->overlay == OVERLAY_LATER)
    return last->load_addr + last->size;
  if (output->addr < last->addr && output->size && output->addr + output->size <= last->addr)
    return output->addr;
  return align_up(output->addr + (last->load_addr - last->addr), align->start);
}

// Later sections of the region keep this one's distance from address to load address.
static void note_distance(struct layout *layout, uint32_t id) {
  const struct output_state *state = &layout->states[id];
  const struct output_section *output = layout_output(layout, id);
  struct region_state *region = &layout->regions[state->region_id];
  const struct output_section *last = layout_output(layout, region->last_output_id);
  bool sets_distance = output->size || (region->last_output_id ? output->addr >= last->addr
                                                               : output->addr != output->load_addr);
  if (sets_distance && !output_is_tls_zeros(output) && !state->load_region_id)
    region->last_output_id = id;
}

// Whether an empty section says how far those after it are loaded from their addresses. In GNU ld
// it does if it has members, and then rounds that distance up by their alignment.
static bool passes_on_distance(const struct layout *layout, uint32_t id) {
  const struct output_description *syntax = layout_planned(layout, id)->syntax;
  if (!(layout_output(layout, id)->flags & SHF_ALLOC))
    return false;
  if (!layout->plan->policy->makes_gnu_image)
    return syntax->load_address;
  return layout_has_members(layout, id) || syntax->overlay ||
         (syntax->load_address && layout->states[id].precedes_copied);
}

// In GNU ld a section of type COPY or DSECT takes room in its region if its members would be
// loaded. Silicon Labs' scripts reserve flash in that way.
static bool reserves_room(const struct layout *layout, uint32_t id) {
  enum { LOADED = SHF_ALLOC | TRAIT_CONTENTS };
  return layout->plan->policy->makes_gnu_image &&
         layout_planned(layout, id)->syntax->type == TYPE_NOT_ALLOCATED &&
         (layout->states[id].tally.any_traits & LOADED) == LOADED;
}

// The alignment to restore after an orphan that precedes a symbol such as _sidata, which marks the
// next section's start: that section's alignment or a word's, but no more than `start` had.
static uint64_t marker_alignment(const struct layout *layout, uint32_t id, uint64_t start) {
  uint64_t alignment = max_u64(layout_output(layout, layout->states[id].home.marked_id)->alignment,
                               elf_word_size(layout->env->target->format));
  while (start % alignment)
    alignment /= 2;
  return alignment;
}

// Moves the regions on past a section that is loaded.
static void occupy_regions(struct pass *pass, uint32_t id) {
  struct layout *layout = pass->layout;
  const struct output_state *state = &layout->states[id];
  const struct output_section *output = layout_output(layout, id);
  struct region_state *region = &layout->regions[state->region_id];
  bool is_tls_zeros = output_is_tls_zeros(output);
  if (is_tls_zeros && pass->tls_zeros_id && !layout_planned(layout, id)->address)
    layout->dot = region->placed.next_addr;
  if (state->is_present)
    pass->tls_zeros_id = is_tls_zeros ? id : 0;
  if (output_memory_size(output))
    pass->occupant_id = id;
  else if (layout_planned(layout, id)->address)
    pass->occupant_id = 0;
  region->placed.next_addr = layout->dot;
  note_distance(layout, id);
  if (state->is_present)
    pass->previous_id = id;
  if (state->load_region_id && state->load_region_id != state->region_id &&
      (output->type != SHT_NOBITS || layout_planned(layout, id)->syntax->aligns_with_input ||
       plan_is_lld_section(layout->plan, id)))
    layout->regions[state->load_region_id].placed.next_addr =
        output->load_addr + output_memory_size(output);
}

// An orphan's host that has an address and no >REGION does not advance the region that it lies in.
// An orphan that gets that region by its flags must skip the host, or it would come before a vector
// table or overlap the host.
static void skip_past_host(struct layout *layout, uint32_t id) {
  const struct output_state *state = &layout->states[id];
  uint32_t host_id = state->home.host_id;
  if (!host_id || !state->region_id || layout->states[host_id].region_id)
    return;
  const struct output_section *host = layout_output(layout, host_id);
  struct region_state *region = &layout->regions[state->region_id];
  uint64_t next = region->placed.next_addr, end = host->addr + output_memory_size(host);
  if (host->addr - region->placed.origin < region->placed.length && next <= end &&
      (next == region->placed.origin || align_up(next, host->alignment) >= host->addr)) {
    region->placed.next_addr = end;
    region->last_output_id = host_id;
  }
}

static void place_output(struct pass *pass, struct placed_step *item) {
  struct layout *layout = pass->layout;
  uint32_t id = item->step.id;
  const struct output_description *syntax = layout_planned(layout, id)->syntax;
  struct output_state *state = &layout->states[id];
  struct output_section *output = layout_edit_output(layout, id);
  struct alignments align = {.stated = max_u64(1, evaluate_alignment(layout, syntax->alignment)),
                             .forced = evaluate_alignment(layout, syntax->subalignment)};
  // To lld, SUBALIGN takes the place of the members' alignments for the output section too.
  bool is_forced = align.forced && plan_is_lld_section(layout->plan, id);
  output->alignment = max_u64(align.stated, is_forced ? 1 : 1ULL << state->tally.align_log2);
  output->subalignment = align.forced;
  for (uint32_t i = 0; layout->chunks->tail_alignment && i < output->member_count; i++)
    if (chunks_tail_size(layout->chunks, output->members[i]))
      output->alignment = max_u64(output->alignment, layout->chunks->tail_alignment);
  if (output->flags & SHF_GNU_MBIND) // mbind() works on whole pages.
    output->alignment = max_u64(output->alignment, layout_common_page_size(layout));
  if (state->tally.count)
    output->alignment = max_u64(output->alignment, align.forced);
  // A static C library assumes that the TLS block starts as aligned as its strictest section.
  if (id == layout->first_tls_id)
    output->alignment = layout_tls_segment(layout).alignment;
  if (syntax->fill && syntax->fill->value)
    item->value = layout_evaluate_number(layout, syntax->fill->value);

  uint64_t dot_before = layout->dot;
  state->is_relro = layout->data_segment.is_in_relro;
  skip_past_host(layout, id);
  uint64_t addr = choose_address(pass, id, &align);
  if (layout->visit)
    shift_members(layout, output, addr - output->addr);
  output->addr = addr;
  fill_output(pass, id, align.forced);
  output->spare_size = layout->spill ? spill_spare_size(layout, id) : layout_spare_size(layout, id);
  layout->dot = output->addr;
  output->load_addr = choose_load_address(pass, id, &align);
  if (syntax->overlay == OVERLAY_FIRST) {
    pass->overlay_id = id;
    pass->overlay_end = output->addr;
  }
  pass->overlay_end = max_u64(pass->overlay_end, output->addr + output->size);

  if (item->is_idle || state->has_no_address) {
    if (passes_on_distance(layout, id))
      note_distance(layout, id);
    layout->dot = dot_before;
    return;
  }
  layout->dot = output->addr + output_memory_size(output) + output->spare_size;
  if (state->home.marked_id)
    layout->dot = align_up(layout->dot, marker_alignment(layout, id, output->addr - align.gap));
  // GNU ld counts a section without members as loaded only once it has moved the location counter.
  state->has_had_room |=
      output->size || output->spare_size || !layout->plan->policy->makes_gnu_image;
  if ((output->flags & SHF_ALLOC) &&
      (state->has_had_room || state->leads_orphans || layout_has_members(layout, id)))
    occupy_regions(pass, id);
  else if (passes_on_distance(layout, id))
    note_distance(layout, id);
  else if (reserves_room(layout, id))
    layout->regions[state->region_id].placed.next_addr = layout->dot;
}

// A symbol goes with the section before it, unless the location counter was set in between.
static void track_nearest(struct pass *pass, size_t index) {
  const struct layout *layout = pass->layout;
  const struct placed_step *items = layout->states[0].steps.items;
  const struct step *step = &items[index].step;
  if (step->kind == STATEMENT_ASSIGNMENT && !step->statement->assignment.name)
    pass->first_unsettled = min_u64(pass->first_unsettled, index);
  if (step->kind != STATEMENT_OUTPUT || !layout_can_hold_symbols(layout, step->id))
    return;
  pass->near_id = step->id;
  for (size_t i = pass->first_unsettled; i < index; i++) {
    const struct step *earlier = &items[i].step;
    if (earlier->kind == STATEMENT_ASSIGNMENT && earlier->statement->assignment.name)
      layout_symbol_state(layout,
                          plan_find_symbol(layout->plan, earlier->statement->assignment.name))
          ->near_id = step->id;
  }
  pass->first_unsettled = SIZE_MAX;
}

static void reset_regions(struct layout *layout) {
  layout->regions[0] = (struct region_state){.placed.length = UINT64_MAX};
  struct region_state *state = layout->regions + 1;
  vec_each (region, &layout->plan->commands->regions) {
    uint64_t origin = layout_evaluate_number(layout, region->origin);
    uint64_t length = layout_evaluate_number(layout, region->length);
    *state++ = (struct region_state){.placed = {origin, length, origin}};
  }
}

static void run_steps(struct layout *layout) {
  struct pass pass = {
      .layout = layout, .near_id = layout->states[0].neighbour_id, .first_unsettled = SIZE_MAX};
  layout->dot = 0;
  // Before `pass` advances, so that DEFINED in MEMORY sees the previous pass's assignments.
  reset_regions(layout);
  layout->pass++;
  placed_step_vec *steps = &layout->states[0].steps;
  for (size_t i = 0; i < steps->count; i++) {
    struct placed_step *item = &steps->items[i];
    layout->step_index = i;
    item->addr = layout->dot;
    if (item->step.kind == STATEMENT_OUTPUT) {
      if (!layout_planned(layout, item->step.id)->is_disabled)
        place_output(&pass, item);
    } else if (item->step.kind == STATEMENT_OVERLAY_END) {
      layout->dot = pass.overlay_end;
      layout->regions[layout->states[pass.overlay_id].region_id].placed.next_addr = layout->dot;
    } else {
      run_plain_step(&pass, item);
      layout->regions[0].placed.next_addr = layout->dot;
    }
    item->size = layout->dot - item->addr;
    track_nearest(&pass, i);
  }
}

// Where the data segment must start for RELRO to end on a page boundary: each section moves up
// as far as its alignment lets it.
static uint64_t start_for_relro(const struct layout *layout) {
  const struct data_segment *segment = &layout->data_segment;
  uint64_t start = align_up(segment->relro_end, segment->page_size) - segment->relro_offset;
  for (size_t i = layout->placement.file_order.count; i-- > 0;) {
    uint32_t id = layout->placement.file_order.items[i];
    const struct output_section *output = layout_output(layout, id);
    if (layout->states[id].is_relro && (output->flags & SHF_ALLOC))
      start = align_down(start - output_memory_size(output), output->alignment);
  }
  return max_u64(start, segment->start);
}

// Starting on a page boundary may save the data segment a page of memory.
static uint64_t start_for_fewest_pages(const struct data_segment *segment) {
  uint64_t page_size = segment->common_page_size;
  uint64_t head = -segment->start % page_size, tail = segment->end % page_size;
  if (!head || !tail || head + tail > page_size ||
      align_down(segment->start, page_size) == align_down(segment->end, page_size))
    return segment->start;
  return align_down(segment->start, segment->page_size) +
         align_up(segment->start, page_size) % segment->page_size;
}

void layout_run_pass(struct layout *layout) {
  struct data_segment *segment = &layout->data_segment;
  bool reports_errors = layout->reports_errors;
  layout->reports_errors = false;
  *segment = (struct data_segment){0};
  run_steps(layout);

  // With RELRO, GNU ld 2.40 works from the start of the page, and so may need one page less.
  if (segment->has_relro_end && layout->env->options->policy.makes_gnu_image) {
    *segment = (struct data_segment){.starts_on_page = true};
    run_steps(layout);
  }
  uint64_t start = segment->start;
  bool is_ragged = segment->has_relro_end && segment->relro_end % segment->page_size;
  if (is_ragged)
    start = start_for_relro(layout);
  else if (segment->has_start && segment->has_end && !segment->has_relro_end)
    start = start_for_fewest_pages(segment);
  layout->reports_errors = reports_errors;
  if (is_ragged || start != segment->start || reports_errors) {
    *segment = (struct data_segment){.is_adjusted = true, .start = start};
    run_steps(layout);
  }
}
