// Gives the sections their places in the file, and the program headers their numbers.
#include <inttypes.h>

#include "layout/state.h"

unsigned layout_file_size_limit_log2(const struct env *env) {
  return env->target->format.is_64_bit ? 36 : 32;
}

struct file_cursor {
  struct layout *layout;
  uint64_t header_size;
  uint64_t next_offset;

  struct elf_segment last_load; // The PT_LOAD before the one being placed; zeroed at first.
};

static uint64_t strictest_alignment(const struct layout *layout, const struct segment_plan *plan) {
  uint64_t alignment = 1;
  vec_each (id, &plan->outputs)
    alignment = max_u64(alignment, layout_output(layout, *id)->alignment);
  return alignment;
}

static void place_in_segment(struct file_cursor *cursor, struct elf_segment *segment, uint32_t id) {
  struct layout *layout = cursor->layout;
  struct output_section *output = layout_edit_output(layout, id);
  // The sections of an overlay share an address, and follow each other only as they are loaded.
  bool is_in_file = output->type != SHT_NOBITS;
  uint64_t distance =
      is_in_file ? output->load_addr - segment->load_addr : output->addr - segment->addr;
  if ((int64_t)distance < 0 || (output_file_size(output) && distance < segment->file_size)) {
    if (output->size)
      script_error(layout->env, layout_planned(layout, id)->place,
                   "%s, at %#" PRIx64 ", lies before the end of what precedes it in its segment",
                   output->name, output->load_addr);
    distance = segment->file_size;
  }
  output->file_offset = segment->offset + (is_in_file ? distance : segment->file_size);
  layout->states[id].is_in_load_segment = true;
  if (output_file_size(output))
    segment->file_size = distance + output->size;
  if (output_memory_size(output))
    segment->memory_size = max_u64(segment->memory_size, distance + output->size);
}

// If a segment starts on the last page of the one before it, the loader maps that page anew, so the
// file must hold the zeros that the earlier one has there. Returns how many bytes that takes.
static uint64_t zeros_before(const struct file_cursor *cursor, const struct output_section *first) {
  const struct elf_segment *last = &cursor->last_load;
  uint64_t page = align_down(first->addr, cursor->layout->page_size);
  uint64_t last_end = last->addr + last->memory_size;
  if (last_end <= page || last_end > first->addr ||
      first->load_addr - first->addr != last->load_addr - last->addr)
    return 0;
  return first->addr - max_u64(last->addr + last->file_size, page);
}

static uint64_t choose_offset(const struct file_cursor *cursor, const struct segment_plan *plan,
                              uint64_t alignment) {
  const struct output_section *first = layout_output(cursor->layout, plan->outputs.items[0]);
  uint64_t least = cursor->next_offset + (plan->request ? 0 : zeros_before(cursor, first));
  uint64_t offset = least + (first->addr - least) % alignment;
  bool is_in_file = false;
  vec_each (id, &plan->outputs)
    is_in_file |= output_file_size(layout_output(cursor->layout, *id)) != 0;
  // A segment with no bytes in the file needs no padding: any congruent offset will do.
  return is_in_file || offset == least ? offset : offset % alignment;
}

// The kernel cannot zero the end of a read-only page, so NOBITS bytes there must be in the file.
static void store_read_only_zeros(const struct layout *layout, const struct segment_plan *plan,
                                  struct elf_segment *segment) {
  bool is_wanted = !(plan->flags & PF_W) && segment->file_size && !plan->request;
  vec_each (id, &plan->outputs)
    is_wanted &= layout_planned(layout, *id)->syntax->type != TYPE_NOLOAD;
  if (is_wanted)
    segment->file_size =
        min_u64(segment->memory_size,
                align_up(segment->addr + segment->file_size, layout->page_size) - segment->addr);
}

// Makes a segment begin with the program headers, and with the ELF header if it has that too.
static void cover_headers(const struct file_cursor *cursor, const struct segment_plan *plan,
                          struct elf_segment *segment) {
  const struct layout *layout = cursor->layout;
  segment->offset = plan->has_file_header ? 0 : layout_header_size(layout, 0);
  segment->addr = layout->headers.addr + segment->offset;
  segment->load_addr = layout->headers.load_addr + segment->offset;
  segment->file_size = segment->memory_size = cursor->header_size - segment->offset;
}

static struct elf_segment place_load_segment(struct file_cursor *cursor,
                                             const struct segment_plan *plan) {
  const struct layout *layout = cursor->layout;
  struct elf_segment segment = {.alignment = strictest_alignment(layout, plan)};
  if (layout->env->options->layout.paging == PAGING_ON_DEMAND || layout->header_use == HEADERS_READ)
    segment.alignment = max_u64(segment.alignment, layout->page_size);
  if (plan->has_file_header || plan->has_segment_table) {
    cover_headers(cursor, plan, &segment);
  } else if (plan->outputs.count) {
    const struct output_section *first = layout_output(layout, plan->outputs.items[0]);
    segment.addr = first->addr;
    segment.load_addr = first->load_addr;
    segment.offset = choose_offset(cursor, plan, segment.alignment);
  }
  while ((segment.addr - segment.offset) % segment.alignment)
    segment.alignment /= 2;
  vec_each (id, &plan->outputs)
    place_in_segment(cursor, &segment, *id);
  store_read_only_zeros(layout, plan, &segment);
  // llvm-strip refuses even an empty segment that starts beyond the end of the file.
  cursor->next_offset = max_u64(cursor->next_offset, segment.offset + segment.file_size);
  return cursor->last_load = segment;
}

// .tbss is in no PT_LOAD, yet tools expect a file offset that agrees with its address.
static uint64_t offset_for_tls_zeros(const struct file_cursor *cursor,
                                     const struct output_section *output) {
  uint64_t nearest = UINT64_MAX, offset = cursor->header_size;
  vec_each (segment, &cursor->layout->placement.segments) {
    uint64_t distance = output->addr - segment->addr;
    bool is_before = (int64_t)distance < 0;
    uint64_t gap = is_before ? -distance : distance - min_u64(distance, segment->memory_size);
    if (segment->type == PT_LOAD && gap <= nearest && (!is_before || gap <= segment->offset)) {
      nearest = gap;
      offset = segment->offset + distance;
    }
  }
  return offset;
}

static struct stored_size stored_size_of(const struct layout *layout,
                                         const struct stored_size *stored, uint32_t id) {
  const struct output_section *output = layout_output(layout, id);
  return stored && stored[id].alignment
             ? stored[id]
             : (struct stored_size){output_file_size(output), output->alignment};
}

// Places a section at `offset` or soon after. Returns where the next may begin.
static uint64_t place_after(struct output_section *output, struct stored_size room,
                            uint64_t offset) {
  output->file_offset = room.size ? align_up(offset, room.alignment) : offset;
  return output->file_offset + room.size + (room.size ? output->spare_size : 0);
}

static void place_outside_segments(struct file_cursor *cursor, const struct stored_size *stored) {
  struct layout *layout = cursor->layout;
  vec_each (id, &layout->placement.file_order) {
    struct output_section *output = layout_edit_output(layout, *id);
    if (output->is_separate)
      break;
    if (output_is_tls_zeros(output))
      output->file_offset = offset_for_tls_zeros(cursor, output);
    else if (!layout->states[*id].is_in_load_segment || (stored && stored[*id].alignment))
      cursor->next_offset =
          place_after(output, stored_size_of(layout, stored, *id), cursor->next_offset);
  }
}

static struct elf_segment cover_outputs(const struct layout *layout,
                                        const struct segment_plan *plan) {
  struct elf_segment segment = {.alignment = strictest_alignment(layout, plan)};
  if (!plan->outputs.count)
    return segment;
  const struct output_section *first = layout_output(layout, plan->outputs.items[0]);
  segment.offset = first->file_offset;
  segment.addr = first->addr;
  segment.load_addr = first->load_addr;
  vec_each (id, &plan->outputs) {
    const struct output_section *output = layout_output(layout, *id);
    if ((output->flags & SHF_ALLOC) && output->addr >= segment.addr)
      segment.memory_size = output->addr + output->size - segment.addr;
    if (output_file_size(output) && output->file_offset >= segment.offset)
      segment.file_size = output->file_offset + output->size - segment.offset;
  }
  return segment;
}

// Narrows PT_DYNAMIC, PT_INTERP or PT_GNU_EH_FRAME to its table, which a script may have put among
// other input sections, as *(.eh_frame*) does.
static void narrow_to_table(const struct layout *layout, const struct segment_plan *plan,
                            struct elf_segment *segment) {
  const struct placement *placement = &layout->placement;
  uint32_t table_id = plan->type == PT_DYNAMIC        ? SYNTHETIC_DYNAMIC
                      : plan->type == PT_INTERP       ? SYNTHETIC_INTERP
                      : plan->type == PT_GNU_EH_FRAME ? SYNTHETIC_EH_FRAME_HDR
                                                      : SECTION_NONE;
  vec_each (id, &plan->outputs) {
    const struct output_section *output = layout_output(layout, *id);
    if (*id != placement->output_ids[table_id] || output->type == SHT_NOBITS)
      continue;
    segment->offset = placement_file_offset(placement, table_id);
    segment->addr = placement->addrs[table_id];
    segment->load_addr = output->load_addr + (segment->addr - output->addr);
    segment->file_size = segment->memory_size = layout->chunks->sizes[table_id];
    segment->alignment = 1ULL << layout->chunks->align_log2[table_id];
  }
}

static bool is_segment_for(const struct target *target, uint32_t section_type,
                           uint32_t segment_type) {
  for (const struct section_segment *at = target->sections.segments; at && at->section_type; at++)
    if (at->section_type == section_type && at->segment_type == segment_type)
      return true;
  return false;
}

// Narrows the segment of an unwind index to its entries. An unwinder would read what a script puts
// around them, such as the padding of `. = ALIGN(8)`, as entries too.
static void narrow_to_unwind_index(const struct layout *layout, const struct segment_plan *plan,
                                   struct elf_segment *segment) {
  const struct unwind_index_abi *abi = layout->env->target->sections.unwind_index;
  if (!abi || plan->outputs.count != 1 ||
      !is_segment_for(layout->env->target, abi->section_type, plan->type))
    return;
  const struct output_section *output = layout_output(layout, plan->outputs.items[0]);
  uint64_t start = UINT64_MAX, end = 0;
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++) {
    if (layout->chunks->owners[*id] != OWNER_UNWIND_INDEX)
      continue;
    start = min_u64(start, layout->placement.addrs[*id]);
    end = max_u64(end, layout->placement.addrs[*id] + layout->chunks->sizes[*id]);
  }
  if (start > end || output->type == SHT_NOBITS)
    return;
  segment->offset += start - segment->addr;
  segment->load_addr += start - segment->addr;
  segment->addr = start;
  segment->file_size = segment->memory_size = end - start;
}

// Where PT_GNU_RELRO ends. It must cover no unmapped page, on which the loader's mprotect() would
// fail, and no section of variables.
static uint64_t relro_end(const struct layout *layout, uint64_t start) {
  uint64_t mapped_end = start;
  vec_each (segment, &layout->placement.segments)
    if (segment->type == PT_LOAD && segment->addr <= mapped_end + layout->least_page_size - 1 &&
        segment->addr + segment->memory_size > mapped_end)
      mapped_end = align_up(segment->addr + segment->memory_size, layout->least_page_size);
  uint64_t end = min_u64(layout->data_segment.relro_end, mapped_end);
  vec_each (id, &layout->placement.file_order)
    if (layout_intrudes_on_relro(layout, *id) && layout_output(layout, *id)->addr >= start)
      end = min_u64(end, layout_output(layout, *id)->addr);
  return end;
}

static struct elf_segment describe_segment(const struct file_cursor *cursor,
                                           const struct segment_plan *plan) {
  const struct layout *layout = cursor->layout;
  struct elf_segment segment = cover_outputs(layout, plan);
  narrow_to_table(layout, plan, &segment);
  narrow_to_unwind_index(layout, plan, &segment);
  if (plan->has_segment_table) {
    cover_headers(cursor, plan, &segment);
    segment.alignment = elf_word_size(layout->env->target->format);
  } else if (plan->type == PT_GNU_STACK) {
    segment.memory_size = layout->env->options->layout.stack_size;
    segment.alignment = 16;
  } else if (plan->type == PT_GNU_RELRO && !plan->request) {
    segment.memory_size = relro_end(layout, segment.addr) - segment.addr;
    segment.file_size = min_u64(segment.file_size, segment.memory_size);
    segment.alignment = 1;
  }
  return segment;
}

static void check_file_size(const struct layout *layout, const struct stored_size *stored) {
  unsigned limit_log2 = layout_file_size_limit_log2(layout->env);
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if (!range_fits(output->file_offset, stored_size_of(layout, stored, *id).size,
                    1ULL << limit_log2)) {
      script_error(layout->env, layout_planned(layout, *id)->place,
                   "%s, of %#" PRIx64 " bytes at offset %#" PRIx64
                   ", makes the output larger than the limit of 2^%u bytes",
                   output->name, output->size, output->file_offset, limit_log2);
      return;
    }
  }
}

// A script may put a section at any address, but ELF wants that to be a multiple of its alignment.
static void weaken_alignments(struct layout *layout) {
  vec_each (id, &layout->placement.file_order) {
    struct output_section *output = layout_edit_output(layout, *id);
    while (output->addr % output->alignment)
      output->alignment /= 2;
  }
}

void layout_place_loaded(struct layout *layout) {
  size_t count = layout->segments.count;
  uint64_t header_size = layout_header_size(layout, count);
  struct file_cursor cursor = {
      .layout = layout, .header_size = header_size, .next_offset = header_size};
  vec_each (plan, &layout->segments) {
    struct elf_segment segment = {0};
    if (plan->type == PT_LOAD)
      segment = place_load_segment(&cursor, plan);
    segment.type = plan->type;
    segment.flags = layout_segment_flags(layout, plan);
    vec_push(&layout->placement.segments, segment);
  }
  layout->loaded_end_offset = cursor.next_offset;
  if (count >= PN_XNUM)
    diag_error(layout->env->diag, "the layout needs %zu segments, and the limit is %d", count,
               PN_XNUM - 1);
}

void layout_place_unloaded(struct layout *layout, const struct stored_size *stored) {
  struct placement *placement = &layout->placement;
  struct file_cursor cursor = {.layout = layout,
                               .header_size = layout_header_size(layout, layout->segments.count),
                               .next_offset = layout->loaded_end_offset};
  place_outside_segments(&cursor, stored);
  for (size_t i = 0; i < layout->segments.count; i++) {
    const struct segment_plan *plan = &layout->segments.items[i];
    struct elf_segment *segment = &placement->segments.items[i];
    uint32_t flags = segment->flags;
    if (plan->type != PT_LOAD)
      *segment = describe_segment(&cursor, plan);
    segment->type = plan->type;
    segment->flags = flags;
    if (plan->request && plan->request->load_address)
      segment->load_addr = layout_evaluate_number(layout, plan->request->load_address);
  }
  placement->tls = layout_tls_segment(layout);
  placement->end_offset = cursor.next_offset;
  weaken_alignments(layout);
  check_file_size(layout, stored);
}

uint64_t layout_place_separate(struct layout *layout, const struct stored_size *stored,
                               uint64_t file_start, uint64_t size) {
  vec_each (id, &layout->placement.file_order) {
    struct output_section *output = layout_edit_output(layout, *id);
    if (!output->is_separate)
      continue;
    size = place_after(output, stored_size_of(layout, stored, *id), size);
    output->file_offset += file_start;
  }
  return size;
}
