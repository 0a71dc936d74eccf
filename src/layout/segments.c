// Which program headers there are and which sections each one covers: as PHDRS says, or else
// from the sections' addresses and flags.
#include "layout/state.h"
#include "options/parse.h"
#include "plan/default_script.h"

static void add_output(const struct layout *layout, struct segment_plan *segment, uint32_t id) {
  vec_push(&segment->outputs, id);
  segment->flags |= output_segment_flags(layout_output(layout, id));
}

// Adds a segment for one output section, if that is loaded.
static void add_lone_segment(struct layout *layout, uint32_t type, uint32_t id) {
  if (layout_is_loaded(layout, id))
    add_output(layout, layout_add_segment(layout, type, 0), id);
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

// Notes are padded to their PT_NOTE's p_align, so each alignment needs a segment of its own.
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
      add_output(layout,
                 continues ? vec_last(&layout->segments) : layout_add_segment(layout, PT_NOTE, 0),
                 *id);
    }
    last_id = *id;
  }
}

// A stack tracer expects .sframe at the very start of PT_GNU_SFRAME.
static void add_sframe_segment(struct layout *layout, const id_vec *loaded) {
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    if (output->member_count && output->type != SHT_NOBITS &&
        layout->matches->sections->items[output->members[0]].kind == SECTION_SFRAME) {
      add_lone_segment(layout, PT_GNU_SFRAME, *id);
      return;
    }
  }
}

static void add_mbind_segments(struct layout *layout, const id_vec *loaded) {
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    if (output->flags & SHF_GNU_MBIND)
      add_lone_segment(layout,
                       PT_GNU_MBIND_LO +
                           section_memory_kind(layout->matches->sections, output->members[0]),
                       *id);
  }
}

static void add_tls_segment(struct layout *layout) {
  if (!layout->first_tls_id)
    return;
  struct segment_plan *segment = layout_add_segment(layout, PT_TLS, PF_R);
  vec_each (id, &layout->placement.file_order)
    if (layout_output(layout, *id)->flags & SHF_TLS)
      vec_push(&segment->outputs, *id);
}

static void add_relro_segment(struct layout *layout, const id_vec *loaded, bool has_addresses) {
  if (!has_addresses) {
    if (layout->states[plan_find_output(layout->plan, DEFAULT_SCRIPT_RELRO_PADDING)].is_present)
      layout_add_segment(layout, PT_GNU_RELRO, PF_R);
    return;
  }
  const struct data_segment *data = &layout->data_segment;
  struct segment_plan *segment = NULL;
  vec_each (id, loaded) {
    const struct output_section *output = layout_output(layout, *id);
    if (!data->has_relro_end || output->addr < data->start || output->addr >= data->relro_end ||
        !output_memory_size(output) || layout_intrudes_on_relro(layout, *id))
      continue;
    if (!segment)
      segment = layout_add_segment(layout, PT_GNU_RELRO, PF_R);
    vec_push(&segment->outputs, *id);
  }
}

static bool has_segment(const struct layout *layout, uint32_t type) {
  vec_each (segment, &layout->segments)
    if (segment->type == type)
      return true;
  return false;
}

// The target's segments, as for an unwind index. As in GNU ld, they are added even to a PHDRS list.
static void add_target_segments(struct layout *layout) {
  struct mark_segment mark = layout->env->target->sections.mark;
  if (mark.option && options_target_flag(layout->env->options, mark.option, NULL) &&
      !has_segment(layout, mark.type))
    layout_add_segment(layout, mark.type, 0);
  for (const struct section_segment *request = layout->env->target->sections.segments;
       request && request->section_type; request++) {
    if (has_segment(layout, request->segment_type))
      continue;
    vec_each (id, &layout->placement.file_order) {
      if (layout_output(layout, *id)->type == request->section_type) {
        add_output(layout, layout_add_segment(layout, request->segment_type, 0), *id);
        break;
      }
    }
  }
}

static void add_usual_segments(struct layout *layout, bool has_addresses) {
  const uint32_t *homes = layout->placement.output_ids;
  id_vec loaded = loaded_outputs(layout, has_addresses);
  uint32_t interpreter_id = layout_interpreter_id(layout);
  // PT_PHDR tells the dynamic loader the program's base address, and Android's loader its own.
  bool wants_table_segment = interpreter_id || layout->env->options->policy.always_has_phdr;
  if ((layout->headers.is_present || !has_addresses) && wants_table_segment)
    layout_add_segment(layout, PT_PHDR, PF_R)->has_segment_table = true;
  add_lone_segment(layout, PT_INTERP, interpreter_id);
  layout_add_load_segments(layout, &loaded, has_addresses);
  add_lone_segment(layout, PT_DYNAMIC, homes[SYNTHETIC_DYNAMIC]);
  add_note_segments(layout, &loaded, has_addresses);
  add_tls_segment(layout);
  if (layout_output(layout, homes[SYNTHETIC_PROPERTY_NOTE])->member_count == 1)
    add_lone_segment(layout, PT_GNU_PROPERTY, homes[SYNTHETIC_PROPERTY_NOTE]);
  add_lone_segment(layout, PT_GNU_EH_FRAME, homes[SYNTHETIC_EH_FRAME_HDR]);
  add_sframe_segment(layout, &loaded);
  add_mbind_segments(layout, &loaded);
  add_target_segments(layout);
  if (!layout->env->options->layout.nognustack)
    layout_add_segment(layout, PT_GNU_STACK, 0);
  add_relro_segment(layout, &loaded, has_addresses);
  vec_free(&loaded);
}

// Whether a section that names no segments inherits this one from the section before it. PT_NOTE
// and PT_TLS take only their own kind, PT_INTERP nothing, and other tables no orphans.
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

// The headers go before the first section of their PT_LOAD, or of the next if theirs has none.
static void find_requested_headers(struct layout *layout) {
  layout->headers = (struct loaded_headers){0};
  const struct segment_request *request = NULL;
  vec_each (segment, &layout->segments) {
    if (segment->type != PT_LOAD)
      continue;
    if (!request && (segment->has_file_header || segment->has_segment_table))
      request = segment->request;
    if (!request || !segment->outputs.count)
      continue;
    const struct output_section *first = layout_output(layout, segment->outputs.items[0]);
    if (first->addr < layout_header_size(layout, layout->segments.count))
      layout_error(layout, request->place,
                   "there is no room for the headers before %s; leave SIZEOF_HEADERS bytes",
                   first->name);
    layout->headers = layout_headers_before(layout, segment->outputs.items[0]);
    return;
  }
}

// A section that names no segments can end up in only a PT_NOTE, say, and then is not in memory.
static void report_unloaded(const struct layout *layout) {
  uint8_t *is_covered = arena_array(layout->env->arena, uint8_t, layout->placement.output_count);
  vec_each (segment, &layout->segments)
    vec_each (id, &segment->outputs)
      is_covered[*id] |= segment->type == PT_LOAD;
  vec_each (id, &layout->placement.file_order) {
    const struct plan_output *planned = layout_planned(layout, *id);
    const struct output_section *output = layout_output(layout, *id);
    if ((output->flags & SHF_ALLOC) && output_file_size(output) && !is_covered[*id] &&
        !planned->syntax->segment_names.count)
      script_warning(layout->env, planned->place,
                     "%s is in no PT_LOAD segment, so it is not loaded; name one after it",
                     output->name);
  }
}

// A section that names no segments is in those of its host if it is an orphan, or else of the one
// before it; at the start, of the first that names any.
static void add_requested_segments(struct layout *layout) {
  struct str_map indices = {0};
  vec_each (request, &layout->plan->commands->segments) {
    str_map_add(&indices, str_from(request->name), layout->segments.count);
    struct segment_plan *segment =
        layout_add_segment(layout, layout_evaluate_number(layout, request->type), 0);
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
    uint32_t host_id = layout->states[item->step.id].home.host_id;
    if (own->count)
      names = own;
    const text_vec *chosen = names;
    if (!own->count && host_id && layout_planned(layout, host_id)->syntax->segment_names.count)
      chosen = &layout_planned(layout, host_id)->syntax->segment_names;
    if (own->count ? layout->states[item->step.id].is_present
                   : layout_is_loaded(layout, item->step.id))
      join_named_segments(layout, &indices, item->step.id, chosen);
  }
  str_map_free(&indices);
  add_target_segments(layout);
  find_requested_headers(layout);
  if (layout->reports_errors && layout->env->options->policy.gives_gnu_warnings)
    report_unloaded(layout);
}

void layout_plan_segments(struct layout *layout, bool has_addresses) {
  vec_each (segment, &layout->segments)
    vec_free(&segment->outputs);
  layout->segments.count = 0;
  if (!layout->env->options->policy.makes_segments)
    return;
  if (layout->plan->commands->segments.count)
    add_requested_segments(layout);
  else
    add_usual_segments(layout, has_addresses);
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
