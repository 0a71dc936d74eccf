#include "unwind/gnu_frames.h"

#include "elf/cie.h"
#include "options/options.h"

enum { HEADER_SIZE = 8, TERMINATOR_SIZE = 4, RECORD_ALIGNMENT = 4 };
// No unwinder needs more, and padding to a damaged section's alignment could overflow a length.
enum { TABLE_ALIGN_LIMIT_LOG2 = 12 };

bool gnu_frames_are_read(const struct env *env, const struct symbol_table *symbols,
                         const struct chunks *chunks) {
  static const char *const unwinders[] = {"_Unwind_RaiseException", "_Unwind_ForcedUnwind",
                                          "_Unwind_Resume", "_Unwind_Backtrace", "unw_step"};
  for (size_t i = 0; i < COUNT_OF(unwinders) && !env->target->sections.unwind_index; i++) {
    const struct symbol *symbol = &symbols->items[symbol_find(symbols, str_from(unwinders[i]))];
    if (symbol->kind == SYMBOL_IN_SECTION && chunks_live_id(chunks, symbol->section_id))
      return true;
  }
  return env->options->output.eh_frame_hdr;
}

enum frame_treatment gnu_frames_treatment(const struct env *env, const struct matches *matches,
                                          bool are_read, uint32_t section_id) {
  if (env->options->sections.gc_sections && !matches->is_kept[section_id] && !are_read)
    return FRAME_DROPPED;
  uint32_t output_id = matches->output_ids[section_id];
  return output_id && !env->options->output.eh_frame_hdr &&
                 !text_equal(matches->plan->outputs.items[output_id].syntax->name, ".eh_frame")
             ? FRAME_COPIED
             : FRAME_TRIMMED;
}

static struct str body_of(const struct section *section, const struct eh_section *in,
                          uint32_t number) {
  uint32_t start = in->starts[number] + HEADER_SIZE;
  return (struct str){(const char *)section->data + start, in->starts[number + 1] - start};
}

// Without the no-ops that pad its instructions. A relocation may yet turn a zero into something.
static uint32_t trimmed_size(const struct target *target, const struct section_table *sections,
                             const struct eh_section *in, uint32_t number) {
  const struct section *section = &sections->items[in->section_id];
  const struct eh_record *record = &in->records[number];
  bool is_fde = record->kind == RECORD_FDE;
  size_t size = HEADER_SIZE + cie_unpadded_size(section_file(sections, in->section_id)->format,
                                                body_of(section, in, is_fde ? record->cie : number),
                                                is_fde ? body_of(section, in, number) : STR(""));
  bool has_later_reloc = false;
  for (uint32_t i = record->first_reloc; i < record[1].first_reloc; i++) {
    const struct elf_reloc *reloc = &section->relocs[i];
    has_later_reloc |= reloc->offset + max_u64(target->relocs.types[reloc->type].field_size, 1) >
                       in->starts[number] + size;
  }
  return (uint32_t)align_up(has_later_reloc ? in->starts[number + 1] - in->starts[number] : size,
                            RECORD_ALIGNMENT);
}

// The records are padded to `alignment` by lengthening the last, as zeros would end the table.
static void place_records(const struct env *env, struct trimmed_frame *frame, uint64_t alignment,
                          struct chunks *chunks) {
  const struct eh_section *in = frame->input;
  uint32_t *sizes = arena_array(env->arena, uint32_t, in->record_count), *last = NULL, end = 0;
  for (uint32_t number = 0; number < in->record_count; number++) {
    writable(frame->map.homes)[number] = (struct piece_home){in->section_id, end};
    if (frame->is_kept[number]) {
      last = &sizes[number];
      *last =
          frame->treatment == FRAME_COPIED
              ? (uint32_t)align_up(in->starts[number + 1] - in->starts[number], RECORD_ALIGNMENT)
              : trimmed_size(env->target, chunks->sections, in, number);
      end += *last;
    }
  }
  frame->records_size = (uint32_t)align_up(end, alignment);
  if (last)
    *last += frame->records_size - end;
  frame->record_sizes = sizes;
  chunks_set_size(chunks, in->section_id, OWNER_EH_FRAME, frame->records_size);
  if (!in->record_count)
    return;
  // A label on a repeated CIE, such as crtbegin.o's, stays with its section. The frame's own map
  // will lead to the first copy.
  struct offset_map *labels = arena_new(env->arena, struct offset_map);
  *labels = frame->map;
  labels->homes = memcpy(arena_array(env->arena, struct piece_home, in->record_count),
                         frame->map.homes, in->record_count * sizeof *labels->homes);
  chunks_set_map(chunks, in->section_id, OWNER_EH_FRAME, labels);
}

static bool has_terminator(const struct trimmed_frame *frame) {
  const struct eh_section *in = frame->input;
  return in->record_count && in->records[in->record_count - 1].kind == RECORD_TERMINATOR;
}

// The frames of one output section, in order.
struct table {
  VEC(struct trimmed_frame *) frames;
  size_t filled_count; // Up to the last that has records.
  unsigned align_log2;
  bool has_terminator;
};

static void place_table(const struct env *env, const struct table *table, bool are_read,
                        struct chunks *chunks) {
  for (size_t i = 0; i < table->frames.count; i++) {
    struct trimmed_frame *frame = table->frames.items[i];
    uint32_t id = frame->input->section_id;
    bool is_padded = i + 1 < table->filled_count && (frame->treatment == FRAME_TRIMMED || are_read);
    place_records(env, frame, is_padded ? 1U << table->align_log2 : 1, chunks);
    // If one section were less aligned than the next, zeros could come between them.
    if (are_read && i < table->filled_count)
      chunks_set_alignment(chunks, id, OWNER_EH_FRAME, table->align_log2);
    // A table that is read ends in the terminator of any input, and has none before that.
    bool is_last = i + 1 == table->frames.count;
    bool is_ended = are_read
                        ? is_last && (table->has_terminator ||
                                      (table->filled_count && env->options->output.eh_frame_hdr))
                        : has_terminator(frame) && (is_last || frame->treatment == FRAME_COPIED);
    if (is_ended)
      chunks_set_size(chunks, id, OWNER_EH_FRAME, chunks->sizes[id] + TERMINATOR_SIZE);
    else if (i >= table->filled_count && frame->treatment == FRAME_TRIMMED && i)
      chunks_set_alignment(chunks, id, OWNER_EH_FRAME, 0);
  }
}

void gnu_frames_place(const struct env *env, const struct matches *matches, bool are_read,
                      struct trimmed_frames *frames, struct chunks *chunks) {
  struct table *tables = memory_alloc_zeroed(matches->output_count, sizeof *tables);
  for (uint32_t file_id = 0; file_id < chunks->sections->inputs.count; file_id++) {
    for (struct trimmed_frame *frame = writable(writable(frames->by_file)[file_id]); frame;
         frame = writable(frame->next)) {
      uint32_t id = frame->input->section_id;
      frames->fde_count += frame->fde_count;
      frames->last_id = id;
      if (frame->treatment == FRAME_DROPPED) {
        place_records(env, frame, 1, chunks);
        // An empty one is there for its label, and so is kept, with its alignment.
        if (frame->input->record_count)
          chunks_set_alignment(chunks, id, OWNER_EH_FRAME, 0);
        continue;
      }
      struct table *table = &tables[matches->output_ids[id]];
      vec_push(&table->frames, frame);
      table->align_log2 = (unsigned)max_u64(
          table->align_log2, min_u64(chunks->align_log2[id], TABLE_ALIGN_LIMIT_LOG2));
      table->has_terminator |= has_terminator(frame);
      if (frame->fde_count || (frame->treatment == FRAME_COPIED && frame->input->record_count > 1))
        table->filled_count = table->frames.count;
    }
  }
  for (struct table *table = tables; table < tables + matches->output_count; table++) {
    place_table(env, table, are_read, chunks);
    vec_free(&table->frames);
  }
  memory_free(tables);
}
