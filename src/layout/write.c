// The bytes that come from the plan: data statements, and what fills the gaps between members.
#include "layout/state.h"

struct writer {
  const struct layout *layout;
  const struct output_buffer *buffer;
  const struct output_section *output;
  uint8_t *bytes;     // Of the output section.
  struct str pattern; // Empty if none is in force.
  char computed[4];
  bool has_lld_patterns;
  uint64_t member_end; // Of the last input section so far, or the start of the output section.
};

static void set_pattern(struct writer *writer, const struct fill *fill, uint64_t value) {
  write_be32(writer->computed, value);
  writer->pattern =
      fill->value ? (struct str){writer->computed, sizeof writer->computed} : fill->bytes;
}

// The pattern starts afresh in each gap. For lld it does so only after an input section.
static void fill_gap(const struct writer *writer, uint64_t addr, uint64_t size) {
  uint8_t *gap = writer->bytes + (addr - writer->output->addr);
  const struct target *target = writer->layout->env->target;
  struct str pattern = writer->pattern;
  if (pattern.size) {
    uint64_t skipped = writer->has_lld_patterns ? (addr - writer->member_end) % pattern.size : 0;
    for (uint64_t done = 0; done < size; done += pattern.size - skipped, skipped = 0)
      memcpy(gap + done, pattern.data + skipped, min_u64(pattern.size - skipped, size - done));
  } else if (size && output_pads_with_no_ops(target, writer->output)) {
    target->sections.fill_code(gap, size);
  } else {
    output_buffer_clear(writer->buffer, gap, size);
  }
}

// A code section's writer writes the no-ops that align it, unless an island of thunks lies among
// them. Islands are filled here, and get their thunks afterwards.
static void fill_between_members(struct writer *writer, const struct placed_step *item) {
  const struct layout *layout = writer->layout;
  bool has_work = writer->pattern.size || !writer->buffer->is_zeroed;
  uint64_t end = item->addr;
  for (uint32_t i = 0; i < item->member_count && (has_work || !i); i++) {
    uint32_t id = item->members[i], padding = layout->placement.code_padding[id];
    uint64_t addr = layout->placement.addrs[id];
    uint8_t *bytes = writer->bytes + (addr - writer->output->addr);
    if (writer->pattern.size)
      fill_gap(writer, end, addr - end);
    else
      output_buffer_clear(writer->buffer, bytes - (addr - end), addr - end - padding);
    if (padding && chunks_head_size(layout->chunks, id))
      layout->env->target->sections.fill_code(bytes - padding, padding);
    output_buffer_clear(writer->buffer, bytes + layout->chunks->sizes[id],
                        chunks_tail_size(layout->chunks, id));
    if (layout->chunks->tail_alignment && chunks_tail_size(layout->chunks, id)) {
      end = addr + layout->chunks->sizes[id];
      fill_gap(writer, end, placement_tail_addr(&layout->placement, layout->chunks, id) - end);
    }
    writer->member_end = end = addr + chunks_span(layout->chunks, id);
  }
}

// What follows each share is its file's to write: see output/fillers.h.
static void fill_within_shares(struct writer *writer, const struct placed_step *item) {
  bool has_begun = false;
  vec_each (share, &writer->layout->runs[item->step.id].shares) {
    if (share->end > share->addr && !has_begun)
      fill_gap(writer, item->addr, share->addr - item->addr);
    has_begun |= share->end > share->addr;
    fill_between_members(writer, &(struct placed_step){.addr = share->addr,
                                                       .members = share->members,
                                                       .member_count = share->member_count});
  }
  if (!has_begun)
    fill_gap(writer, item->addr, item->size);
}

static void write_data(const struct writer *writer, const struct placed_step *item) {
  const struct data_item *data = &item->step.statement->data;
  uint8_t *place = writer->bytes + (item->addr - writer->output->addr);
  if (data->text) {
    memcpy(place, data->text, data->size);
    return;
  }
  struct elf_format format = writer->layout->env->target->format;
  uint8_t wide[8];
  elf_write64(format, wide, item->value);
  memcpy(place, format.is_big_endian ? wide + sizeof wide - data->size : wide, data->size);
}

static void write_output(struct writer *writer, const placed_step_vec *steps) {
  vec_each (item, steps) {
    if (item->step.kind == STATEMENT_FILL)
      set_pattern(writer, item->step.statement->fill, item->value);
    else if (item->step.kind == STATEMENT_DATA)
      write_data(writer, item);
    else if (item->step.kind == STATEMENT_ASSIGNMENT)
      fill_gap(writer, item->addr, item->size);
    else if (item->step.kind == STATEMENT_INPUT && writer->layout->runs[item->step.id].shares.count)
      fill_within_shares(writer, item);
    else if (item->step.kind == STATEMENT_INPUT)
      fill_between_members(writer, item);
  }
}

void layout_write(const struct layout *layout, const struct output_buffer *buffer) {
  vec_each (item, &layout->states[0].steps) {
    const struct output_section *output = layout_output(layout, item->step.id);
    if (item->step.kind != STATEMENT_OUTPUT || !buffer->sections[item->step.id])
      continue;
    struct writer writer = {.layout = layout,
                            .buffer = buffer,
                            .output = output,
                            .bytes = buffer->sections[item->step.id],
                            .has_lld_patterns = plan_is_lld_section(layout->plan, item->step.id),
                            .member_end = output->addr};
    const struct fill *fill = layout_planned(layout, item->step.id)->syntax->fill;
    if (fill)
      set_pattern(&writer, fill, item->value);
    write_output(&writer, &layout->states[item->step.id].steps);
  }
}
