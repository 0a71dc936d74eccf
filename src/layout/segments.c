// Which program headers there are and which sections each one covers: as PHDRS says, or else
// from the sections' addresses and flags.
#include "layout/state.h"
#include "plan/default_script.h"

static struct segment_plan *add_segment(struct layout *layout, uint32_t type, uint32_t flags) {
  vec_push(&layout->segments, (struct segment_plan){.type = type, .flags = flags});
  return vec_last(&layout->segments);
}

static uint32_t flags_for(const struct output_section *output) {
  return PF_R | (output->flags & SHF_WRITE ? PF_W : 0) | (output->flags & SHF_EXECINSTR ? PF_X : 0);
}

static void add_output(const struct layout *layout, struct segment_plan *segment, uint32_t id) {
  vec_push(&segment->outputs, id);
  segment->flags |= flags_for(layout_output(layout, id));
}

static bool is_loaded(const struct layout *layout, uint32_t id) {
  return layout->states[id].is_present && (layout_output(layout, id)->flags & SHF_ALLOC);
}

// Adds a segment for one output section, if that is loaded.
static void add_lone_segment(struct layout *layout, uint32_t type, uint32_t id) {
  if (is_loaded(layout, id))
    add_output(layout, add_segment(layout, type, 0), id);
}

static id_vec loaded_outputs(const struct layout *layout, bool has_addresses) {
  keyed_id_vec sorted = {0};
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if (output->flags & SHF_ALLOC)
      vec_push(&sorted, (struct keyed_id){has_addresses ? output->load_addr : 0, *id});
  }
  sort_by_key(sorted.items, sorted.count);
  id_vec ids = {0};
  vec_each (item, &sorted)
    vec_push(&ids, item->id);
  vec_free(&sorted);
  return ids;
}

static bool differs_in_kind(const struct layout *layout, const struct segment_plan *segment,
                            const struct output_section *last, const struct output_section *next) {
  const struct options *options = layout->env->options;
  if (last->type == SHT_NOBITS && next->type != SHT_NOBITS)
    return true;
  if (options->paging == PAGING_NONE)
    return false;
  uint32_t kept_apart = options->shares_code_segment ? PF_W : PF_W | PF_X;
  return (segment->flags ^ flags_for(next)) & kept_apart;
}

static bool needs_new_segment(const struct layout *layout, const struct segment_plan *segment,
                              const struct output_section *next, bool has_addresses) {
  const struct output_section *last = layout_output(layout, *vec_last(&segment->outputs));
  if (!has_addresses)
    return differs_in_kind(layout, segment, last, next);
  uint64_t page_size = layout->page_size, last_end = last->load_addr + last->size;
  if (next->load_addr - next->addr != last->load_addr - last->addr || next->load_addr < last_end)
    return true;
  // One page of memory cannot be mapped in two ways.
  if ((last_end - 1) / page_size == next->load_addr / page_size)
    return false;
  return (last_end - 1) / page_size + 1 < next->load_addr / page_size ||
         differs_in_kind(layout, segment, last, next);
}

// A loader finds the program headers in memory, so they are mapped if there is room for them
// before the first section. Firmware that lists its memories has no loader and gets none unasked.
static void load_headers(struct layout *layout, const struct output_section *first) {
  const struct plan *plan = layout->plan;
  uint64_t size = layout_header_size(layout, layout->reserved_segment_count);
  bool fits_in_page = first->addr % layout->page_size >= size;
  bool is_wanted = plan->reads_header_size || (fits_in_page && !plan->commands->regions.count);
  layout->has_loaded_headers = is_wanted && layout->env->options->paging == PAGING_ON_DEMAND &&
                               min_u64(first->addr, first->load_addr) >= size;
  layout->header_addr =
      layout->has_loaded_headers ? align_down(first->addr - size, layout->page_size) : 0;
}

static void add_load_segments(struct layout *layout, const id_vec *loaded, bool has_addresses) {
  struct segment_plan *segment = NULL;
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    if (output_is_tls_zeros(output) || (has_addresses && !output->size && !segment))
      continue;
    if (!segment) {
      load_headers(layout, output);
      segment = add_segment(layout, PT_LOAD, PF_R);
      segment->has_file_header = segment->has_segment_table = layout->has_loaded_headers;
      if (layout->has_loaded_headers && output->addr % layout->page_size == 0 &&
          flags_for(output) != PF_R)
        segment = add_segment(layout, PT_LOAD, PF_R);
    } else if (needs_new_segment(layout, segment, output, has_addresses)) {
      if (has_addresses && !output->size)
        continue;
      segment = add_segment(layout, PT_LOAD, PF_R);
    }
    add_output(layout, segment, *id);
  }
}

// A reader steps through a segment's notes by its alignment, so each alignment gets its own.
static void add_note_segments(struct layout *layout, const id_vec *loaded, bool has_addresses) {
  uint32_t last_id = 0;
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    const struct output_section *last = layout_output(layout, last_id);
    if (output->type == SHT_NOTE) {
      bool continues =
          last->type == SHT_NOTE &&
          layout->states[last_id].tally.align_log2 == layout->states[*id].tally.align_log2 &&
          (!has_addresses || align_up(last->addr + last->size, output->alignment) == output->addr);
      add_output(layout, continues ? vec_last(&layout->segments) : add_segment(layout, PT_NOTE, 0),
                 *id);
    }
    last_id = *id;
  }
}

// A stack tracer reads the table at the start of the segment.
static void add_sframe_segment(struct layout *layout, const id_vec *loaded) {
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    if (output->member_count && output->type != SHT_NOBITS &&
        layout->plan->sections->items[output->members[0]].kind == SECTION_SFRAME) {
      add_lone_segment(layout, PT_GNU_SFRAME, *id);
      return;
    }
  }
}

static void add_tls_segment(struct layout *layout) {
  if (!layout->first_tls_id)
    return;
  struct segment_plan *segment = add_segment(layout, PT_TLS, PF_R);
  vec_each (id, &layout->placement.file_order)
    if (layout_output(layout, *id)->flags & SHF_TLS)
      vec_push(&segment->outputs, *id);
}

static void add_relro_segment(struct layout *layout, const id_vec *loaded, bool has_addresses) {
  if (!has_addresses) {
    if (layout->states[plan_find_output(layout->plan, DEFAULT_SCRIPT_RELRO_PADDING)].is_present)
      add_segment(layout, PT_GNU_RELRO, PF_R);
    return;
  }
  const struct data_segment *data = &layout->data_segment;
  struct segment_plan *segment = NULL;
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    if (!data->has_relro_end || output->addr < data->start || output->addr >= data->relro_end ||
        !output_memory_size(output))
      continue;
    if (!segment)
      segment = add_segment(layout, PT_GNU_RELRO, PF_R);
    vec_push(&segment->outputs, *id);
  }
}

static bool has_segment(const struct layout *layout, uint32_t type) {
  vec_each (segment, &layout->segments)
    if (segment->type == type)
      return true;
  return false;
}

// As in GNU ld, these are added even to a PHDRS command's list.
static void add_target_segments(struct layout *layout) {
  for (const struct section_segment *request = layout->env->target->section_segments;
       request && request->section_type; request++) {
    if (has_segment(layout, request->segment_type))
      continue;
    vec_each (id, &layout->placement.file_order) {
      if (layout_output(layout, *id)->type == request->section_type) {
        add_output(layout, add_segment(layout, request->segment_type, 0), *id);
        break;
      }
    }
  }
}

static void add_usual_segments(struct layout *layout, bool has_addresses) {
  const uint32_t *homes = layout->placement.output_ids;
  id_vec loaded = loaded_outputs(layout, has_addresses);
  uint32_t interpreter_id = plan_find_output(layout->plan, ".interp");
  if (homes[SYNTHETIC_INTERP])
    interpreter_id = homes[SYNTHETIC_INTERP];
  // From this a loader learns where the program was put.
  if ((layout->has_loaded_headers || !has_addresses) && is_loaded(layout, interpreter_id))
    add_segment(layout, PT_PHDR, PF_R)->has_segment_table = true;
  add_lone_segment(layout, PT_INTERP, interpreter_id);
  add_load_segments(layout, &loaded, has_addresses);
  add_lone_segment(layout, PT_DYNAMIC, homes[SYNTHETIC_DYNAMIC]);
  add_note_segments(layout, &loaded, has_addresses);
  add_tls_segment(layout);
  if (layout_output(layout, homes[SYNTHETIC_PROPERTY_NOTE])->member_count == 1)
    add_lone_segment(layout, PT_GNU_PROPERTY, homes[SYNTHETIC_PROPERTY_NOTE]);
  add_lone_segment(layout, PT_GNU_EH_FRAME, homes[SYNTHETIC_EH_FRAME_HDR]);
  add_sframe_segment(layout, &loaded);
  add_target_segments(layout);
  if (!layout->env->options->omits_stack_segment)
    add_segment(layout, PT_GNU_STACK, PF_R | PF_W | (layout->has_executable_stack ? PF_X : 0));
  add_relro_segment(layout, &loaded, has_addresses);
  vec_free(&loaded);
}

// An orphan that shares its neighbour's segments must not become part of its table or its notes.
static bool suits_by_inheritance(const struct layout *layout, const struct segment_plan *segment,
                                 uint32_t id) {
  const struct output_section *output = layout_output(layout, id);
  if (segment->type == PT_LOAD)
    return true;
  if (segment->type == PT_NOTE)
    return output->type == SHT_NOTE;
  if (segment->type == PT_TLS)
    return output->flags & SHF_TLS;
  return segment->type != PT_INTERP && layout_planned(layout, id)->origin == ORIGIN_SCRIPT;
}

static void join_named_segments(struct layout *layout, const struct str_map *indices, uint32_t id,
                                const text_vec *names) {
  const struct plan_output *planned = layout_planned(layout, id);
  bool is_inherited = names != &planned->syntax->segment_names;
  vec_each (name, names) {
    const uint32_t *index = str_map_find(indices, str_from(*name));
    if (!index && !is_inherited && !text_equal(*name, "NONE"))
      layout_error(layout, planned->place, "PHDRS declares no segment named %s", *name);
    struct segment_plan *segment = index ? &layout->segments.items[*index] : NULL;
    if (segment && (!is_inherited || suits_by_inheritance(layout, segment, id)))
      add_output(layout, segment, id);
  }
}

static void find_requested_headers(struct layout *layout) {
  layout->has_loaded_headers = false;
  vec_each (segment, &layout->segments) {
    if (segment->type != PT_LOAD || !segment->outputs.count || layout->has_loaded_headers ||
        !(segment->has_file_header || segment->has_segment_table))
      continue;
    const struct output_section *first = layout_output(layout, segment->outputs.items[0]);
    uint64_t size = layout_header_size(layout, layout->segments.count);
    bool is_paged = layout->env->options->paging == PAGING_ON_DEMAND;
    if (first->addr < size)
      layout_error(layout, segment->request->place,
                   "there is no room for the headers before %s; leave SIZEOF_HEADERS bytes",
                   first->name);
    layout->has_loaded_headers = true;
    layout->header_addr = align_down(first->addr - size, is_paged ? layout->page_size : 1);
  }
}

// A section that names no segments is in those of the one before it; at the start, of the first
// that names any.
static void add_requested_segments(struct layout *layout) {
  struct str_map indices = {0};
  vec_each (request, &layout->plan->commands->segments) {
    str_map_add(&indices, str_from(request->name), layout->segments.count);
    struct segment_plan *segment =
        add_segment(layout, layout_evaluate_number(layout, request->type), 0);
    segment->request = request;
    segment->has_file_header = request->has_file_header;
    segment->has_segment_table = request->has_segment_table || segment->type == PT_PHDR;
    segment->flags = segment->has_segment_table ? PF_R : 0;
  }
  const text_vec *names = NULL;
  vec_each (item, &layout->states[0].steps)
    if (item->step.kind == STATEMENT_OUTPUT && (!names || !names->count))
      names = &layout_planned(layout, item->step.id)->syntax->segment_names;
  vec_each (item, &layout->states[0].steps) {
    if (item->step.kind != STATEMENT_OUTPUT)
      continue;
    const text_vec *own = &layout_planned(layout, item->step.id)->syntax->segment_names;
    if (own->count)
      names = own;
    if (own->count ? layout->states[item->step.id].is_present : is_loaded(layout, item->step.id))
      join_named_segments(layout, &indices, item->step.id, names);
  }
  str_map_free(&indices);
  add_target_segments(layout);
  find_requested_headers(layout);
}

void layout_plan_segments(struct layout *layout, bool has_addresses) {
  vec_each (segment, &layout->segments)
    vec_free(&segment->outputs);
  layout->segments.count = 0;
  if (options_is_relocatable(layout->env->options))
    return;
  if (layout->plan->commands->segments.count)
    add_requested_segments(layout);
  else
    add_usual_segments(layout, has_addresses);
}

void layout_decide_stack(struct layout *layout) {
  const struct env *env = layout->env;
  const struct section_table *table = layout->plan->sections;
  enum choice choice = env->options->executable_stack, warning = env->options->stack_warning;
  __typeof__(diag_error) *report = env->options->stack_warning_is_error ? diag_error : diag_warning;
  layout->has_executable_stack = choice == CHOICE_YES;
  if (choice == CHOICE_YES && warning == CHOICE_YES)
    report(env->diag, "-z execstack makes the stack executable; drop it, or --warn-execstack");
  for (uint32_t id = 1; id < table->inputs.count && choice == CHOICE_DEFAULT; id++) {
    if (!table->files[id].wants_executable_stack)
      continue;
    if (warning != CHOICE_NO)
      report(env->diag,
             "%s: its .note.GNU-stack section makes the stack executable; pass -z execstack to "
             "confirm that, or -z noexecstack to refuse it",
             table->inputs.items[id]->name);
    layout->has_executable_stack = true;
    return;
  }
}

struct elf_segment layout_tls_segment(const struct layout *layout) {
  if (!layout->first_tls_id)
    return (struct elf_segment){0};
  const struct output_section *first = layout_output(layout, layout->first_tls_id);
  struct elf_segment tls = {.type = PT_TLS,
                            .flags = PF_R,
                            .offset = first->file_offset,
                            .addr = first->addr,
                            .load_addr = first->load_addr};
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if (!(output->flags & SHF_TLS))
      continue;
    tls.alignment = max_u64(tls.alignment, output->alignment);
    tls.memory_size = max_u64(tls.memory_size, output->addr + output->size - tls.addr);
    if (output->type != SHT_NOBITS)
      tls.file_size = tls.memory_size;
  }
  return tls;
}
