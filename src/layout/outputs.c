// What kind of section each output section is, whether it is in the file, and in what order.
#include "input/survey.h"
#include "layout/state.h"
#include "plan/default_script.h"

// What the statements of an output section add to its members.
struct own_contents {
  bool has_data, begins_with_data, moves_dot;
  bool assigns_before_data;
};

// The forms of assignment to the location counter that do not by themselves keep an empty section
// in the file: ". = 0", ". = . + 0" and ". = ALIGN(. != 0 ? n : 1)".
static bool is_idle_move(const struct expr *value) {
  if (value->kind == EXPR_ADD && value->operands[0]->kind == EXPR_DOT)
    value = value->operands[1];
  if (value->kind == EXPR_NUMBER)
    return value->number == 0;
  if (value->kind != EXPR_ALIGN_DOT || value->operands[0]->kind != EXPR_CONDITION)
    return false;
  const struct expr *test = value->operands[0]->operands[0];
  return test->kind == EXPR_UNEQUAL && test->operands[0]->kind == EXPR_DOT;
}

static placed_step_vec copy_steps(const struct layout *layout, const step_vec *steps) {
  placed_step_vec placed = {arena_array(layout->env->arena, struct placed_step, steps->count),
                            steps->count, steps->count};
  for (size_t i = 0; i < steps->count; i++) {
    struct placed_step *item = &placed.items[i];
    item->step = steps->items[i];
    if (item->step.kind == STATEMENT_INPUT) {
      item->members = layout->runs[item->step.id].members;
      item->member_count = layout->runs[item->step.id].tally.count;
    } else if (item->step.kind == STATEMENT_ASSIGNMENT) {
      const struct assignment *assignment = &item->step.statement->assignment;
      item->is_idle =
          assignment->name &&
          !plan_assignment_applies(plan_find_symbol(layout->plan, assignment->name), assignment);
    }
  }
  return placed;
}

static struct own_contents survey_steps(struct output_state *state) {
  struct own_contents own = {0};
  bool has_members = false;
  vec_each (item, &state->steps) {
    has_members |= item->member_count > 0;
    own.has_data |= item->step.kind == STATEMENT_DATA;
    own.begins_with_data |= own.has_data && !has_members;
    own.assigns_before_data |= item->step.kind == STATEMENT_ASSIGNMENT && !own.has_data;
    if (item->step.kind != STATEMENT_ASSIGNMENT || item->is_idle)
      continue;
    const struct assignment *assignment = &item->step.statement->assignment;
    state->defines_symbols |= assignment->name != NULL;
    own.moves_dot |= !assignment->name && !is_idle_move(assignment->value);
  }
  return own;
}

// The loader and the C library find these tables by type, whatever type their pieces have.
static uint32_t type_by_name(const char *name) {
  return text_equal(name, ".init_array")      ? SHT_INIT_ARRAY
         : text_equal(name, ".fini_array")    ? SHT_FINI_ARRAY
         : text_equal(name, ".preinit_array") ? SHT_PREINIT_ARRAY
                                              : SHT_NULL;
}

static uint32_t choose_type(const struct layout *layout, uint32_t id, struct own_contents own) {
  const struct output_description *syntax = layout_planned(layout, id)->syntax;
  const struct output_section *output = layout_output(layout, id);
  uint32_t traits = layout->states[id].tally.any_traits;
  if (syntax->type == TYPE_NOLOAD)
    return SHT_NOBITS;
  if (syntax->elf_type)
    return syntax->elf_type;
  if (!(traits & TRAIT_CONTENTS) && !own.has_data)
    return syntax->type == TYPE_NOT_ALLOCATED ? SHT_PROGBITS : SHT_NOBITS;
  if (type_by_name(syntax->name))
    return type_by_name(syntax->name);
  if (!output->member_count)
    return text_after(syntax->name, ".note") ? SHT_NOTE : SHT_PROGBITS;
  uint32_t type = layout->matches->sections->items[output->members[0]].type;
  // Tools would take the script's data for the first dynamic tags.
  bool is_plain = type == SHT_NOBITS || type == layout->env->target->sections.unwind_type ||
                  (type == SHT_DYNAMIC && own.begins_with_data);
  return is_plain || (traits & TRAIT_PROGBITS) ? SHT_PROGBITS : type;
}

// The flags that -r passes on if every member has them.
static uint32_t flags_for_next_link(const struct layout *layout, uint32_t id,
                                    struct own_contents own) {
  uint32_t flags = SHF_EXCLUDE | SHF_OS_NONCONFORMING;
  if (layout->env->options->policy.keeps_groups)
    flags |= SHF_GROUP;
  // Merging in the final link would move bytes that the script has placed or labelled.
  if (!own.has_data && !own.moves_dot && !layout->states[id].defines_symbols)
    flags |= SHF_MERGE | SHF_STRINGS;
  return flags;
}

// Empty thread-local sections must not make the others beside them thread-local.
static bool has_only_empty_tls(const struct layout *layout, uint32_t id) {
  const struct output_section *output = layout_output(layout, id);
  const struct tally *tally = &layout->states[id].tally;
  if (!(tally->any_traits & tally->missing_traits & SHF_TLS))
    return false;
  for (const uint32_t *at = output->members; at < output->members + output->member_count; at++)
    if ((layout->matches->traits[*at] & SHF_TLS) && layout->chunks->sizes[*at])
      return false;
  return tally->size_bits;
}

// Scripts for firmware often put the writable .init_array in .text, which GNU ld keeps read-only.
// Elsewhere a loader would enforce that, so a writable member makes .text writable, as with lld.
static bool is_text_of_firmware(const struct layout *layout, uint32_t id) {
  const struct options *options = layout->env->options;
  return layout->plan->commands->regions.count && !layout_is_dynamic(layout) &&
         !options->policy.reads_lld_scripts && options->policy.makes_segments &&
         text_equal(layout_output(layout, id)->name, ".text");
}

static uint64_t choose_flags(const struct layout *layout, uint32_t id, struct own_contents own) {
  enum { OF_ANY = SHF_WRITE | SHF_ALLOC | SHF_EXECINSTR | SHF_TLS };
  const struct output_description *syntax = layout_planned(layout, id)->syntax;
  const struct tally *tally = &layout->states[id].tally;
  uint32_t of_all = SHF_LINK_ORDER | SHF_INFO_LINK | SHF_GNU_MBIND | (SHF_MASKPROC & ~SHF_EXCLUDE);
  if (!(tally->any_traits & SHF_ALLOC) && !own.has_data)
    of_all |= SHF_MERGE | SHF_STRINGS;
  if (!layout->env->options->policy.joins_sections)
    of_all |= flags_for_next_link(layout, id, own);
  uint64_t flags = tally->any_traits & (OF_ANY | (of_all & ~tally->missing_traits));
  if (!layout->env->options->policy.joins_sections)
    flags |= tally->any_traits & SHF_GNU_RETAIN;
  flags |= tally->any_traits & layout->env->target->sections.encoding_flag;
  if (own.has_data)
    flags |= SHF_ALLOC;
  else if (!tally->count)
    flags |= SHF_ALLOC | SHF_WRITE;
  if (has_only_empty_tls(layout, id))
    flags &= ~(uint64_t)SHF_TLS;
  if (is_text_of_firmware(layout, id))
    flags &= ~(uint64_t)SHF_WRITE;
  if (layout->env->options->layout.paging == PAGING_NONE && (flags & SHF_EXECINSTR))
    flags |= SHF_WRITE;
  if (syntax->is_read_only)
    flags &= ~(uint64_t)SHF_WRITE;
  if (syntax->type == TYPE_NOT_ALLOCATED)
    flags &= ~(uint64_t)(SHF_ALLOC | (tally->count ? 0 : SHF_WRITE));
  return flags;
}

// The members' sh_entsize; 0 if they differ in that or in SHF_STRINGS.
static uint64_t shared_entry_size(const struct layout *layout,
                                  const struct output_section *output) {
  const struct section *sections = layout->matches->sections->items;
  const struct section *first = &sections[output->members[0]];
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++)
    if (sections[*id].entry_size != first->entry_size ||
        ((sections[*id].flags ^ first->flags) & SHF_STRINGS))
      return 0;
  return first->entry_size;
}

static uint64_t choose_entry_size(const struct layout *layout,
                                  const struct output_section *output) {
  if (output->type && output->type == type_by_name(output->name))
    return elf_word_size(layout->env->target->format);
  if (!output->member_count)
    return 0;
  const struct section *first = &layout->matches->sections->items[output->members[0]];
  if (!layout->env->options->policy.merges_strings)
    return shared_entry_size(layout, output);
  bool is_table = first->kind == SECTION_SYNTHETIC && first->type == output->type &&
                  (output->member_count == 1 || output->type != SHT_PROGBITS);
  return is_table || (output->flags & SHF_MERGE) ? first->entry_size : 0;
}

// The type that GNU ld gives an output section for its name alone, or SHT_NULL. On a REL target any
// .rel*, such as Microchip's .relocate, passes for relocations, so data orphans do not follow it
// and stay in flash. Firmware relies on that: in RAM they would lie beyond what its start-up code
// copies.
static uint32_t presumed_type(const struct layout *layout, uint32_t id) {
  const char *name = layout_output(layout, id)->name;
  if (layout->env->options->policy.reads_lld_scripts ||
      layout_planned(layout, id)->origin != ORIGIN_SCRIPT)
    return SHT_NULL;
  if (text_after(name, ".rel") && !layout->env->target->has_addends)
    return SHT_REL;
  static const char *const usual[] = {".text", ".rodata", ".data", ".tdata"};
  for (size_t i = 0; i < COUNT_OF(usual); i++) {
    const char *rest = text_after(name, usual[i]);
    if (rest && (!*rest || *rest == '.'))
      return SHT_PROGBITS;
  }
  return SHT_NULL;
}

// While GNU ld places orphans, a section has the type of its first member. Common symbols have
// none.
static uint32_t type_by_first_member(const struct layout *layout,
                                     const struct output_section *output,
                                     const struct section *first) {
  const struct unwind_index_abi *index = layout->env->target->sections.unwind_index;
  if (!layout->plan->policy->makes_gnu_image)
    return output->type;
  if (first->kind == SECTION_COMMON && !text_after(output->name, ".bss"))
    return SHT_NULL;
  return index && first->type == index->section_type ? first->type : output->type;
}

// GNU ld places each orphan as it meets the first live member, in the order of the inputs.
static uint64_t arrival_of(const struct layout *layout, uint32_t id) {
  const struct output_section *output = layout_output(layout, id);
  const struct gnu_placeholder *placeholder = layout_planned(layout, id)->placeholder;
  if (!layout->plan->policy->makes_gnu_image)
    return 0;
  // A script's section is there from the start, unless it holds only orphans that have its name.
  if (layout_planned(layout, id)->origin == ORIGIN_SCRIPT &&
      (placeholder || !output->member_count ||
       layout->plan->rules.items[layout->matches->rule_ids[output->members[0]]].syntax))
    return 0;
  // Within one section's turn: the section, the placeholders in order, and the linker's real ones.
  enum { TURN = 256 };
  uint64_t own_turn = (uint64_t)layout->matches->last_before_own * TURN, arrival = UINT64_MAX;
  if (placeholder)
    arrival = (placeholder->precedes_inputs ? 0 : own_turn) + 1 +
              (placeholder - layout->env->target->sections.gnu_placeholders);
  for (const uint32_t *at = output->members; at < output->members + output->member_count; at++)
    if (*at >= SYNTHETIC_COUNT || output->member_count == 1)
      arrival =
          min_u64(arrival, *at < SYNTHETIC_COUNT ? own_turn + TURN - 1 : *at * (uint64_t)TURN);
  return arrival;
}

// For placing orphans, a section is as writable as its members; .text only in GNU ld's image.
// One with only data statements is writable if an assignment comes before them.
static struct output_summary summarize(const struct layout *layout, uint32_t id,
                                       struct own_contents own) {
  const struct output_section *output = layout_output(layout, id);
  const struct plan_output *planned = layout_planned(layout, id);
  const struct tally *tally = &layout->states[id].tally;
  uint32_t first_id = tally->count ? output->members[0] : SECTION_NONE;
  const struct section *first = &layout->matches->sections->items[first_id];
  bool is_writable =
      tally->count ? tally->any_traits & SHF_WRITE : own.assigns_before_data || !own.has_data;
  struct output_summary summary = {
      .type = presumed_type(layout, id),
      .traits = (output->flags & ~SHF_WRITE) | (is_writable ? SHF_WRITE : 0) |
                (output->type == SHT_NOBITS ? 0 : TRAIT_CONTENTS),
      .has_contents = tally->count || own.has_data || planned->placeholder,
      .has_bytes = tally->size_bits || own.has_data,
      .first_id = first_id,
      .is_first_kept = layout->matches->is_kept[first_id],
      .arrival = arrival_of(layout, id)};
  if (planned->syntax->type != TYPE_NOLOAD && planned->placeholder) {
    summary.traits = planned->placeholder->flags | (tally->count ? summary.traits : 0) |
                     (planned->placeholder->type == SHT_NOBITS ? 0 : TRAIT_CONTENTS);
    if (!summary.type && !tally->count)
      summary.type = planned->placeholder->type;
  }
  if (planned->syntax->type != TYPE_NOLOAD && tally->count && summary.type <= SHT_PROGBITS)
    summary.type = type_by_first_member(layout, output, first);
  // GNU ld has collected the .eh_frame sections that are empty here.
  if (layout->plan->policy->makes_gnu_image && layout->env->options->sections.gc_sections &&
      !summary.has_bytes && section_is_unwind_table(first) && planned->origin == ORIGIN_SCRIPT)
    summary.has_contents = false;
  if (layout->plan->policy->makes_gnu_image ? planned->syntax->is_read_only
                                            : text_equal(output->name, ".text"))
    summary.traits &= ~SHF_WRITE;
  return summary;
}

static struct output_summary describe_output(struct layout *layout, uint32_t id) {
  const struct plan_output *planned = layout_planned(layout, id);
  struct output_state *state = &layout->states[id];
  struct output_section *output = layout_edit_output(layout, id);
  output->name = planned->syntax->name;
  output->alignment = 1;
  if (planned->is_disabled)
    return (struct output_summary){0};
  state->steps = copy_steps(layout, &planned->steps);
  state->tally.align_log2 = max_u64(state->tally.align_log2, planned->placeholder_align_log2);
  struct own_contents own = survey_steps(state);
  output->type = choose_type(layout, id, own);
  output->flags = choose_flags(layout, id, own);
  output->entry_size = choose_entry_size(layout, output);
  if (!output->entry_size)
    output->flags &= ~(uint64_t)(SHF_MERGE | SHF_STRINGS);

  // A synthetic section may yet grow, and an empty TLS section may be there to align the block.
  enum { KEEPS_EMPTY = TRAIT_KEPT | TRAIT_SYNTHETIC | SHF_TLS };
  state->is_present = state->tally.size_bits || (state->tally.any_traits & KEEPS_EMPTY) ||
                      own.has_data || own.moves_dot;
  // Under -r an empty section stays, since the final link may part it from its neighbour.
  bool is_relocatable = !layout->env->options->policy.joins_sections;
  state->is_present |= is_relocatable && (state->tally.count || state->defines_symbols);
  state->has_no_address = (is_relocatable || !(output->flags & SHF_ALLOC)) && !planned->address &&
                          (planned->origin != ORIGIN_SCRIPT || text_after(output->name, ".debug"));
  return summarize(layout, id, own);
}

// lld stores a section that has no input section in the file even if it holds only padding, and
// makes it as writable as the last one that has some. Data after unloaded sections is not loaded.
static void inherit_kinds_for_lld(struct layout *layout) {
  uint64_t flags = SHF_ALLOC;
  vec_each (item, &layout->states[0].steps) {
    uint32_t id = item->step.id;
    if (item->step.kind != STATEMENT_OUTPUT || !plan_is_lld_section(layout->plan, id))
      continue;
    const struct plan_output *planned = layout_planned(layout, id);
    struct output_section *output = layout_edit_output(layout, id);
    if (output->member_count)
      flags = output->flags;
    if (output->member_count || !(output->flags & SHF_ALLOC) || planned->is_floating)
      continue;
    if (!(flags & SHF_ALLOC) && output->type != SHT_NOBITS && !planned->region_id)
      output->flags = 0;
    else if ((flags & SHF_ALLOC) && !planned->syntax->is_read_only)
      output->flags = flags & (SHF_ALLOC | SHF_WRITE);
    if (output->type == SHT_NOBITS && planned->syntax->type != TYPE_NOLOAD &&
        !planned->syntax->elf_type && layout->states[id].is_present)
      output->type = SHT_PROGBITS;
  }
}

static bool is_call_of(const struct step *step, enum expr_kind function) {
  return step->kind == STATEMENT_ASSIGNMENT && step->statement->assignment.value->kind == function;
}

// The default script pads RELRO to a page with a section of its own. With nothing to protect it
// would be a segment all by itself.
static void drop_needless_padding(struct layout *layout) {
  bool has_relro_data = false;
  vec_each (item, &layout->states[0].steps) {
    if (is_call_of(&item->step, EXPR_DATA_SEGMENT_ALIGN))
      has_relro_data = false;
    if (item->step.kind != STATEMENT_OUTPUT)
      continue;
    struct output_state *state = &layout->states[item->step.id];
    const struct output_section *output = layout_output(layout, item->step.id);
    if (!has_relro_data && !state->tally.count &&
        text_equal(output->name, DEFAULT_SCRIPT_RELRO_PADDING))
      state->is_present = false;
    has_relro_data |= state->is_present && !output_is_tls_zeros(output);
  }
}

// Symbols in a section that is left out go with the one before it, or else the first.
static void choose_neighbours(struct layout *layout) {
  uint32_t near_id = 0;
  vec_each (item, &layout->states[0].steps)
    if (!near_id && item->step.kind == STATEMENT_OUTPUT &&
        layout_can_hold_symbols(layout, item->step.id))
      near_id = item->step.id;
  layout->states[0].neighbour_id = near_id;
  vec_each (item, &layout->states[0].steps) {
    uint32_t id = item->step.id;
    if (item->step.kind != STATEMENT_OUTPUT)
      continue;
    struct output_state *state = &layout->states[id];
    state->is_present |= !near_id && state->tally.count;
    if (layout_can_hold_symbols(layout, id))
      near_id = id;
    state->neighbour_id = state->is_present ? id : near_id;
    item->is_idle = !state->is_present && !state->defines_symbols;
    const struct output_section *output = layout_output(layout, id);
    for (uint32_t i = 0; !state->is_present && i < output->member_count; i++)
      writable(layout->placement.output_ids)[output->members[i]] = near_id;
  }
}

// What `strip` would remove, unless a script gives it a segment.
static bool is_for_debug_file(const struct layout *layout, uint32_t id) {
  const struct output_section *output = layout_output(layout, id);
  if (!layout->env->options->debug.is_separate || (output->flags & SHF_ALLOC))
    return false;
  for (enum synthetic_id table_id = SYNTHETIC_SYMTAB; table_id < SYNTHETIC_COUNT; table_id++)
    if (id == layout->placement.output_ids[table_id])
      return true;
  return survey_is_debug_name(output->name) &&
         !layout_planned(layout, id)->syntax->segment_names.count;
}

// Numbers the sections of the output, or else those of the debug file.
static void number_outputs(struct layout *layout, bool are_separate) {
  vec_each (item, &layout->states[0].steps) {
    uint32_t id = item->step.id;
    if (item->step.kind != STATEMENT_OUTPUT || !layout->states[id].is_present ||
        is_for_debug_file(layout, id) != are_separate)
      continue;
    struct output_section *output = layout_edit_output(layout, id);
    output->is_separate = are_separate;
    output->index = vec_push(&layout->placement.file_order, id) + 1;
    if ((output->flags & SHF_TLS) && !layout->first_tls_id &&
        layout->env->options->policy.makes_segments)
      layout->first_tls_id = id;
  }
}

// The C library zeroes only the end of a thread's block, so a .tbss that precedes .tdata must
// become SHT_PROGBITS.
static void store_inner_tls_zeros(struct layout *layout) {
  bool precedes_data = false;
  for (size_t i = layout->placement.file_order.count; layout->first_tls_id && i-- > 0;) {
    uint32_t id = layout->placement.file_order.items[i];
    struct output_section *output = layout_edit_output(layout, id);
    if (precedes_data && output_is_tls_zeros(output))
      output->type = SHT_PROGBITS;
    precedes_data |= (output->flags & SHF_TLS) && output->type != SHT_NOBITS &&
                     layout->states[id].tally.size_bits;
  }
}

// Whether the address of an empty section holds for the orphan that follows it. GNU ld forgets it,
// which is a fault where it leaves variables among the code.
static bool guides_orphan(const struct layout *layout, uint32_t id, uint32_t orphan_id) {
  const struct expr *address = layout_planned(layout, id)->address;
  if (!address || layout->states[orphan_id].home.host_id != id)
    return false;
  return !layout->plan->policy->makes_gnu_image ||
         ((layout_output(layout, orphan_id)->flags & SHF_WRITE) && !expr_reads_dot(address) &&
          !layout_planned(layout, id)->region_id);
}

// An empty section is left out, but its stated address may apply to the orphans that follow it, and
// the address of -Tdata to .bss.
static void keep_addresses_of_empty(struct layout *layout) {
  struct str_map read_names = {0};
  vec_each (name, &layout->plan->reads.outputs)
    str_map_add(&read_names, str_from(*name), 0);
  uint32_t next_id = 0;
  bool precedes_copied = false;
  for (size_t i = layout->states[0].steps.count; i-- > 0;) {
    struct placed_step *item = &layout->states[0].steps.items[i];
    uint32_t id = item->step.id;
    if (item->step.kind != STATEMENT_OUTPUT)
      continue;
    struct output_state *state = &layout->states[id];
    const struct output_section *output = layout_output(layout, id);
    state->precedes_copied = precedes_copied;
    state->leads_orphans =
        (text_equal(output->name, ".data") && layout_is_placed_by_option(layout, id)) ||
        guides_orphan(layout, id, next_id);
    item->is_idle &= !state->leads_orphans;
    if (!layout_is_loaded(layout, id))
      continue;
    next_id = id;
    if (output->type != SHT_NOBITS)
      precedes_copied = str_map_find(&read_names, str_from(output->name));
  }
  str_map_free(&read_names);
}

// The first region whose attributes suit a section that names none.
static uint32_t region_by_attributes(const struct layout *layout,
                                     const struct output_section *output) {
  unsigned attributes = REGION_ALLOCATED;
  if (!(output->flags & SHF_WRITE))
    attributes |= REGION_READ_ONLY;
  // To GNU ld, "w" means data of any kind.
  attributes |= output->flags & SHF_EXECINSTR ? REGION_EXECUTABLE : REGION_WRITABLE;
  if (output->type != SHT_NOBITS)
    attributes |= REGION_INITIALIZED;
  uint32_t id = 0;
  vec_each (region, &layout->plan->commands->regions) {
    id++;
    if ((region->wanted_attributes & attributes) && !(region->refused_attributes & attributes))
      return id;
  }
  return 0;
}

static void choose_regions(struct layout *layout) {
  uint32_t last_region_id = 0, last_load_region_id = 0;
  vec_each (item, &layout->states[0].steps) {
    uint32_t id = item->step.id;
    if (item->step.kind != STATEMENT_OUTPUT)
      continue;
    const struct plan_output *planned = layout_planned(layout, id);
    const struct output_section *output = layout_output(layout, id);
    struct output_state *state = &layout->states[id];
    struct orphan_home home = state->home;
    bool shares_regions = home.host_id && !planned->region_id && !planned->load_region_id &&
                          !(home.is_unlike_host && region_by_attributes(layout, output));
    const struct plan_output *source = layout_planned(layout, shares_regions ? home.host_id : id);
    if (state->has_no_address || planned->is_disabled)
      continue;
    state->region_id = source->region_id;
    state->load_region_id = source->load_region_id;
    if (!state->region_id && !source->address)
      state->region_id = state->load_region_id;
    // A section that follows another in its region is loaded after it too, except with lld.
    if (!state->load_region_id && !planned->syntax->load_address && !planned->address &&
        state->region_id == last_region_id && !plan_is_lld_section(layout->plan, id))
      state->load_region_id = last_load_region_id;
    last_region_id = state->region_id;
    last_load_region_id = state->load_region_id;
    if (!state->region_id && !planned->address && (output->flags & SHF_ALLOC))
      state->region_id = region_by_attributes(layout, output);
  }
}

void layout_choose_outputs(struct layout *layout) {
  struct arena *arena = layout->env->arena;
  uint32_t count = layout->placement.output_count;
  struct output_summary *summaries = arena_array(arena, struct output_summary, count);
  struct orphan_home *homes = arena_array(arena, struct orphan_home, count);
  for (uint32_t id = 1; id < count; id++)
    summaries[id] = describe_output(layout, id);
  step_vec steps = orphans_place(layout->env, layout->plan, layout->symbols, summaries, homes);
  for (uint32_t id = 1; id < count; id++)
    layout->states[id].home = homes[id];
  layout->states[0].steps = copy_steps(layout, &steps);
  vec_free(&steps);
  if (!layout->plan->default_script)
    inherit_kinds_for_lld(layout);
  drop_needless_padding(layout);
  choose_neighbours(layout);
  number_outputs(layout, false);
  number_outputs(layout, true);
  store_inner_tls_zeros(layout);
  keep_addresses_of_empty(layout);
  choose_regions(layout);
}
