// Gives the sections their places in the file, and the program headers their numbers.
#include <inttypes.h>

#include "layout/state.h"

// A larger file is taken for a slip in a script.
enum { FILE_SIZE_LIMIT_LOG2 = 36 };

struct filer {
  struct layout *layout;
  uint64_t header_size;
  uint64_t next_offset;
  uint8_t *has_offset; // By output id.
};

static uint64_t strictest_alignment(const struct layout *layout, const struct segment_plan *plan) {
  uint64_t alignment = 1;
  vec_each (id, &plan->outputs)
    alignment = max_u64(alignment, layout_output(layout, *id)->alignment);
  return alignment;
}

static void place_in_segment(struct filer *filer, struct elf_segment *segment, uint32_t id) {
  const struct layout *layout = filer->layout;
  struct output_section *output = layout_output(layout, id);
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
  filer->has_offset[id] = true;
  if (output_file_size(output))
    segment->file_size = distance + output->size;
  if (output_memory_size(output))
    segment->memory_size = max_u64(segment->memory_size, distance + output->size);
}

static struct elf_segment place_load_segment(struct filer *filer, const struct segment_plan *plan) {
  const struct layout *layout = filer->layout;
  struct elf_segment segment = {.alignment = strictest_alignment(layout, plan)};
  if (layout->env->options->paging == PAGING_ON_DEMAND)
    segment.alignment = max_u64(segment.alignment, layout->page_size);
  const struct output_section *first =
      layout_output(layout, plan->outputs.count ? plan->outputs.items[0] : 0);
  if (plan->has_file_header || plan->has_segment_table) {
    segment.offset = plan->has_file_header ? 0 : layout_header_size(layout, 0);
    segment.addr = layout->header_addr + segment.offset;
    segment.file_size = segment.memory_size = filer->header_size - segment.offset;
    while (layout->header_addr % segment.alignment)
      segment.alignment /= 2;
  } else if (plan->outputs.count) {
    segment.addr = first->addr;
    segment.offset = filer->next_offset + (first->addr - filer->next_offset) % segment.alignment;
  }
  segment.load_addr = segment.addr + (first->load_addr - first->addr);
  vec_each (id, &plan->outputs)
    place_in_segment(filer, &segment, *id);
  if (segment.file_size)
    filer->next_offset = max_u64(filer->next_offset, segment.offset + segment.file_size);
  return segment;
}

// Zeroed TLS is in no loaded segment, yet tools expect an offset that agrees with its address.
static uint64_t offset_for_tls_zeros(const struct filer *filer,
                                     const struct output_section *output) {
  uint64_t nearest = UINT64_MAX, offset = filer->header_size;
  vec_each (segment, &filer->layout->placement.segments) {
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

static void place_the_rest(struct filer *filer) {
  const struct layout *layout = filer->layout;
  vec_each (id, &layout->placement.file_order) {
    struct output_section *output = layout_output(layout, *id);
    if (output_is_tls_zeros(output)) {
      output->file_offset = offset_for_tls_zeros(filer, output);
    } else if (!filer->has_offset[*id]) {
      output->file_offset = align_up(filer->next_offset, output->alignment);
      if (output_file_size(output))
        filer->next_offset = output->file_offset + output->size;
      else
        output->file_offset = filer->next_offset;
    }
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
    if (output->type != SHT_NOBITS && output->file_offset >= segment.offset)
      segment.file_size = output->file_offset + output->size - segment.offset;
  }
  return segment;
}

static struct elf_segment describe_segment(const struct filer *filer,
                                           const struct segment_plan *plan) {
  const struct layout *layout = filer->layout;
  struct elf_segment segment = cover_outputs(layout, plan);
  if (plan->has_segment_table) {
    segment.offset = plan->has_file_header ? 0 : layout_header_size(layout, 0);
    segment.addr = segment.load_addr = layout->header_addr + segment.offset;
    segment.file_size = segment.memory_size = filer->header_size - segment.offset;
    segment.alignment = elf_word_size(layout->env->target->format);
  } else if (plan->type == PT_GNU_STACK) {
    segment.memory_size = layout->env->options->stack_size;
    segment.alignment = 16;
  } else if (plan->type == PT_GNU_RELRO && !plan->request) {
    segment.memory_size = layout->data_segment.relro_end - segment.addr;
    segment.file_size = min_u64(segment.file_size, segment.memory_size);
    segment.alignment = 1;
  }
  return segment;
}

// The flags of a loaded segment of code under --execute-only.
static uint32_t hide_code(const struct layout *layout, const struct segment_plan *plan) {
  const char *data_name = plan->has_segment_table ? "the headers" : NULL;
  vec_each (id, &plan->outputs) {
    const struct output_section *output = layout_output(layout, *id);
    if (output->size && !(output->flags & SHF_EXECINSTR))
      data_name = output->name;
  }
  if (data_name)
    diag_error(layout->env->diag,
               "--execute-only: the code shares a segment with %s; drop --no-rosegment, or give "
               "the code pages of its own in the script",
               data_name);
  return PF_X;
}

static void apply_request(struct layout *layout, const struct segment_plan *plan,
                          struct elf_segment *segment) {
  segment->type = plan->type;
  segment->flags = plan->flags;
  if (plan->request && plan->request->flags)
    segment->flags = layout_evaluate_number(layout, plan->request->flags);
  else if (layout->env->options->hides_code && plan->type == PT_LOAD &&
           plan->flags == (PF_R | PF_X))
    segment->flags = hide_code(layout, plan);
  if (plan->request && plan->request->load_address)
    segment->load_addr = layout_evaluate_number(layout, plan->request->load_address);
  uint32_t write_and_run = PF_W | PF_X;
  const struct options *options = layout->env->options;
  if ((options->warns_of_rwx_segments || options->refuses_rwx_segments) &&
      segment->type == PT_LOAD && (segment->flags & write_and_run) == write_and_run)
    (options->refuses_rwx_segments ? diag_error : diag_warning)(
        layout->env->diag, "%s has a LOAD segment with RWX permissions", options->output_path);
}

static void check_file_size(const struct layout *layout) {
  unsigned limit_log2 = layout->env->target->format.is_64_bit ? FILE_SIZE_LIMIT_LOG2 : 32;
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if (!range_fits(output->file_offset, output_file_size(output), 1ULL << limit_log2)) {
      script_error(layout->env, layout_planned(layout, *id)->place,
                   "%s, of %#" PRIx64 " bytes at offset %#" PRIx64
                   ", makes the output larger than the limit of 2^%u bytes",
                   output->name, output->size, output->file_offset, limit_log2);
      return;
    }
  }
}

// A script may put a section at any address, but ELF wants that to be a multiple of its alignment.
static void weaken_alignments(const struct layout *layout) {
  vec_each (id, &layout->placement.file_order) {
    struct output_section *output = layout_output(layout, *id);
    while (output->addr % output->alignment)
      output->alignment /= 2;
  }
}

void layout_assign_offsets(struct layout *layout) {
  struct placement *placement = &layout->placement;
  size_t count = layout->segments.count;
  struct filer filer = {layout, layout_header_size(layout, count),
                        layout_header_size(layout, count),
                        arena_array(layout->env->arena, uint8_t, placement->output_count)};
  vec_each (plan, &layout->segments) {
    struct elf_segment segment = {0};
    if (plan->type == PT_LOAD)
      segment = place_load_segment(&filer, plan);
    segment.type = plan->type;
    vec_push(&placement->segments, segment);
  }
  place_the_rest(&filer);
  for (size_t i = 0; i < count; i++) {
    const struct segment_plan *plan = &layout->segments.items[i];
    if (plan->type != PT_LOAD)
      placement->segments.items[i] = describe_segment(&filer, plan);
    apply_request(layout, plan, &placement->segments.items[i]);
  }
  placement->tls = layout_tls_segment(layout);
  placement->end_offset = filer.next_offset;
  weaken_alignments(layout);
  if (count >= PN_XNUM)
    diag_error(layout->env->diag, "the layout needs %zu segments, and the limit is %d", count,
               PN_XNUM - 1);
  check_file_size(layout);
}
