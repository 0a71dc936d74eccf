#include "output/contents.h"

#include "base/pages.h"
#include "model/shrunk.h"
#include "output/fillers.h"
#include "output/relocate.h"
#include "output/sframe_tables.h"
#include "scan/groups.h"
#include "unwind/wide_records.h"

enum { RUN_SIZE = 256 << 10, RECORDS_PER_TASK = 4096 };

// Each task of an inner job has its own copy.
static void copy_writer(struct section_writer *copy, const struct section_writer *writer,
                        unsigned worker) {
  *copy = *writer;
  copy->scratch = &writer->shared->scratch[worker];
  copy->job.context = copy;
}

static void reverse_words(uint8_t *bytes, size_t size, size_t word_size) {
  for (uint8_t *low = bytes, *high = bytes + size; low + word_size < high; low += word_size) {
    uint64_t word;
    high -= word_size;
    memcpy(&word, low, word_size);
    memcpy(low, high, word_size);
    memcpy(high, &word, word_size);
  }
}

static const uint8_t *actions_of(const struct section_writer *writer,
                                 const struct section *section) {
  const uint8_t *actions = writer->image->scan->actions[writer->section_id];
  if (LIKELY(!thunk_writer_has_work(writer->shared->thunks, writer->section_id)))
    return actions;
  uint8_t *copy = vec_reserve(&writer->scratch->actions, section->reloc_count);
  thunk_writer_skip_branches(writer->shared->thunks, writer->section_id,
                             memcpy(copy, actions, section->reloc_count));
  return copy;
}

static void write_plain(struct section_writer *writer, const struct section *section) {
  const struct env *env = writer->shared->env;
  const struct image *image = writer->image;
  uint32_t id = writer->section_id;
  uint8_t *out = writer->job.bytes;
  if (!section_copy(env, image->sections, id, out))
    return;
  writer->job.size = section->size;
  if (section->reloc_count && section_is_loaded(section))
    relocate(writer, section->relocs, actions_of(writer, section), section->reloc_count);
  else if (section->reloc_count)
    relocate_unloaded(writer, section);
  if (UNLIKELY(image_reorder_offset(env, image, id, 0) != 0))
    reverse_words(out, section->size, elf_word_size(env->target->format));
  if (UNLIKELY(thunk_writer_has_work(writer->shared->thunks, id)))
    thunk_writer_redirect(writer->shared->thunks, id, out);
}

static void write_shrunk(struct section_writer *writer, const struct section *section) {
  const struct env *env = writer->shared->env;
  const struct image *image = writer->image;
  const struct shrunk_section *shrunk = shrunk_section_of(image->chunks, writer->section_id);
  if (!shrunk) {
    write_plain(writer, section);
    return;
  }
  elf_reloc_vec *relocs = &writer->scratch->shrunk_relocs;
  if (!shrunk_relocs(env, image->sections, shrunk, relocs))
    return;
  shrunk_copy(env, section, shrunk, writer->job.bytes);
  writer->job.size = image->chunks->sizes[writer->section_id];
  writer->job.input_relocs = section->relocs;
  relocate(writer, relocs->items, image->scan->actions[writer->section_id], relocs->count);
  writer->job.input_relocs = NULL;
}

static void write_unwind_piece(struct section_writer *writer, const struct section *section) {
  const struct unwind_index *index = &writer->shared->tables->unwind_index;
  uint32_t id = writer->section_id, count = section->reloc_count;
  if (!index->edits || !index->edits[id].is_planned) {
    write_plain(writer, section);
    return;
  }
  struct elf_reloc *relocs = vec_reserve(&writer->scratch->relocs, count);
  uint8_t *actions = vec_reserve(&writer->scratch->actions, count);
  for (uint32_t i = 0; i < count; i++) {
    relocs[i] = section->relocs[i];
    actions[i] = writer->image->scan->actions[id][i];
  }
  unwind_index_copy(writer->shared->env, writer->image, index, id, writer->job.bytes, relocs,
                    actions);
  writer->job.size = writer->image->chunks->sizes[id];
  writer->job.input_relocs = section->relocs;
  relocate(writer, relocs, actions, count);
  writer->job.input_relocs = NULL;
}

struct frame_writing {
  const struct section_writer *writer;
  const struct trimmed_frame *frame;
};

// A reference to what is not in the output is left as zero, which unwinders pass over.
static uint8_t plan_unscanned(const struct section_writer *writer, const struct elf_reloc *reloc) {
  const struct target *target = writer->shared->env->target;
  const struct reloc_type *type = &target->relocs.types[reloc->type];
  struct symbol symbol =
      symbol_of_file(writer->image->symbols, writer->file_id, reloc->symbol_index);
  if (type->subject == SUBJECT_SYMBOL && symbol_is_defined(&symbol) &&
      writer->job.table.kinds[reloc->symbol_index] == VALUE_PLAIN)
    return ACTION_DIRECT;
  if (!target->has_addends)
    memset(writer->job.bytes + reloc->offset, 0, type->field_size);
  return ACTION_SKIP;
}

// Copies the kept records, and applies their relocations where they are now.
static ALWAYS_INLINE void write_records(const struct frame_writing *writing, size_t begin,
                                        size_t end, unsigned worker, bool is_wide) {
  const struct eh_section *frame = writing->frame->input;
  const struct piece_home *homes = writing->frame->map.homes;
  struct section_writer own, *writer = &own;
  copy_writer(writer, writing->writer, worker);
  const struct section *section = &writer->image->sections->items[writer->section_id];
  struct elf_format format = writer->shared->env->target->format;
  const uint8_t *input_actions = writer->image->scan->actions[writer->section_id];
  size_t limit = frame->records[end].first_reloc - frame->records[begin].first_reloc, count = 0;
  struct elf_reloc *relocs = vec_reserve(&writer->scratch->relocs, limit);
  uint8_t *actions = vec_reserve(&writer->scratch->actions, limit);
  for (size_t number = begin; number < end; number++) {
    const struct eh_record *record = &frame->records[number];
    if (!writing->frame->is_kept[number])
      continue;
    uint32_t start = frame->starts[number], size = frame->starts[number + 1] - start;
    uint32_t offset = homes[number].offset;
    const uint32_t *sizes = writing->frame->record_sizes;
    uint32_t stated_size = UNLIKELY(sizes) ? sizes[number] : (uint32_t)align_up(size, 4);
    size = (uint32_t)min_u64(size, stated_size);
    struct widening widening;
    if (is_wide) {
      widening = wide_record_plan(writer->shared->env, writer->image->sections, frame, number);
      wide_record_copy(format, &widening, section->data + start, size, writer->job.bytes + offset);
      stated_size += widening.field_count * WIDE_FIELD_GROWTH;
    } else {
      memcpy(writer->job.bytes + offset, section->data + start, size);
    }
    uint8_t *cie_field = elf_write32(format, writer->job.bytes + offset, stated_size - 4);
    if (record->kind == RECORD_FDE) {
      struct piece_home cie = homes[record->cie];
      elf_write32(format, cie_field,
                  writer->job.addr + offset + 4 -
                      (image_addr(writer->image, cie.section_id) + cie.offset));
    }
    for (uint32_t i = record->first_reloc; i < record[1].first_reloc; i++, count++) {
      relocs[count] = section->relocs[i];
      relocs[count].offset -= start;
      if (is_wide)
        wide_record_move_reloc(writer->shared->env->target, &widening, &relocs[count]);
      relocs[count].offset += offset;
      actions[count] = input_actions[i];
      if (UNLIKELY(writing->frame->is_kept[number] == KEPT_UNSCANNED))
        actions[count] = plan_unscanned(writer, &relocs[count]);
    }
  }
  relocate(writer, relocs, actions, count);
}

static void write_narrow_records(void *context, size_t begin, size_t end, unsigned worker) {
  write_records(context, begin, end, worker, false);
}

static void write_wide_records(void *context, size_t begin, size_t end, unsigned worker) {
  write_records(context, begin, end, worker, true);
}

static void write_eh_frame(struct section_writer *writer, const struct trimmed_frame *frame) {
  const struct env *env = writer->shared->env;
  writer->job.size = writer->image->chunks->sizes[writer->section_id];
  // Clears the records' padding and the terminator.
  output_buffer_clear(writer->shared->buffer, writer->job.bytes, writer->job.size);
  // Relocations that the output keeps are written as one list.
  size_t grain = env->options->output.emit_relocs ? UINT32_MAX : RECORDS_PER_TASK;
  pool_for_ranges(env->pool, frame->input->record_count, grain,
                  writer->image->frames->is_wide ? write_wide_records : write_narrow_records,
                  &(struct frame_writing){writer, frame});
}

static void write_group(const struct contents_job *job, uint32_t group_id, uint8_t *out) {
  const struct image *image = &job->tables->image;
  struct elf_format format = job->env->target->format;
  id_vec members = {0};
  group_list_members(image->sections, group_id, &members);
  out = elf_write32(format, out, elf_read32(format, image->sections->items[group_id].data));
  vec_each (id, &members) {
    if (!chunks_has(image->chunks, *id))
      continue;
    uint32_t output_id = image->placement->output_ids[*id];
    out = elf_write32(format, out, image->placement->outputs[output_id].index);
    if (kept_relocs_count(image->kept_relocs, image->chunks, *id))
      out = elf_write32(format, out, job->relocs->items[output_id].index);
  }
  vec_free(&members);
}

static void pad_code(const struct section_writer *writer, uint8_t *section_bytes) {
  uint32_t size = writer->image->placement->code_padding[writer->section_id];
  if (size && !chunks_head_size(writer->image->chunks, writer->section_id))
    writer->shared->env->target->sections.fill_code(section_bytes - size, size);
}

// The section in which a huge page starts usually touches it first, so pages.h can time the fault.
static void take_page(const struct contents_job *job, const uint8_t *bytes, uint64_t size) {
  uint64_t offset = (uint64_t)(bytes - job->buffer->memory.bytes),
           page_offset = align_up(offset, HUGE_PAGE_SIZE);
  if (UNLIKELY(page_offset < offset + size))
    pages_take_huge(job->buffer->memory, page_offset);
}

// A large file is written as several runs of sections, which share its table of values.
struct file_writing {
  struct section_writer writer;
  const uint32_t *run_starts; // And then the end.
};

static void write_chunk(struct section_writer *writer) {
  const struct contents_job *job = writer->shared;
  const struct image *image = writer->image;
  uint32_t id = writer->section_id;
  const struct section *section = &image->sections->items[id];
  switch ((enum chunk_owner)image->chunks->owners[id]) {
  case OWNER_MERGE:
    merge_write(image->merged, id, writer->job.bytes, job->buffer);
    break;
  case OWNER_DEBUG_STRINGS:
    debug_strings_write(image->chunks, id, writer->job.bytes);
    break;
  case OWNER_EH_FRAME:
    write_eh_frame(writer, trimmed_frame_of(image->frames, image->sections, id));
    break;
  case OWNER_SFRAME:
    sframe_tables_write(job, id);
    break;
  case OWNER_GROUP:
    write_group(job, id, writer->job.bytes);
    break;
  case OWNER_UNWIND_INDEX:
    write_unwind_piece(writer, section);
    break;
  case OWNER_RELAX:
    write_shrunk(writer, section);
    break;
  default:
    write_plain(writer, section);
  }
  if (UNLIKELY(job->tables->relocs.fills_places))
    dynamic_relocs_fill_places(job->tables, id, writer->job.bytes);
}

static void write_run(void *context, size_t run, unsigned worker) {
  const struct file_writing *writing = context;
  struct section_writer writer;
  copy_writer(&writer, &writing->writer, worker);
  const struct contents_job *job = writer.shared;
  const struct image *image = writer.image;
  bool has_debug = output_buffer_has_debug(job->buffer, writer.file_id);
  for (uint32_t id = writing->run_starts[run]; id < writing->run_starts[run + 1]; id++) {
    if (!has_debug && placement_output(image->placement, id)->has_debug_shares)
      continue;
    if (!chunks_has(image->chunks, id) || !(writer.job.bytes = image_bytes(image, id, job->buffer)))
      continue;
    writer.section_id = id;
    writer.job.addr = image_addr(image, id);
    pad_code(&writer, writer.job.bytes);
    // File 0 has only the padding of the synthetic sections, whose owners write the rest.
    if (!writer.file_id || chunks_is_emptied(image->chunks, id))
      continue;
    if (!image->sections->items[id].data) {
      output_buffer_clear(job->buffer, writer.job.bytes, image->chunks->sizes[id]);
      continue;
    }
    take_page(job, writer.job.bytes, image->chunks->sizes[id]);
    write_chunk(&writer);
  }
}

static id_vec cut_into_runs(const struct image *image, uint32_t file_id) {
  const struct object *object = &image->sections->objects[file_id];
  id_vec starts = {0};
  vec_push(&starts, object->first_id);
  bool is_large = image->sections->inputs.items[file_id]->size > 2 * (size_t)RUN_SIZE;
  uint64_t size = 0;
  for (uint32_t id = object->first_id; is_large && id < object->end_id; id++) {
    if (size > RUN_SIZE) {
      vec_push(&starts, id);
      size = 0;
    }
    size += image->chunks->sizes[id];
  }
  vec_push(&starts, object->end_id);
  return starts;
}

void contents_write(const struct contents_job *job, uint32_t file_id, unsigned worker) {
  const struct image *image = &job->tables->image;
  id_vec run_starts = cut_into_runs(image, file_id);
  struct file_writing writing = {relocate_open_file(job, file_id, worker), run_starts.items};
  pool_for(job->env->pool, run_starts.count - 1, write_run, &writing);
  vec_free(&run_starts);
  if (image->placement->shares)
    fillers_write(job->env, image, file_id, output_buffer_has_debug(job->buffer, file_id),
                  job->buffer);
}

void contents_free_scratch(struct contents_scratch *scratch) {
  values_free_scratch(&scratch->values);
  vec_free(&scratch->relocs);
  vec_free(&scratch->kept_relocs);
  vec_free(&scratch->shrunk_relocs);
  vec_free(&scratch->actions);
}
