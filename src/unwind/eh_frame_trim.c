#include "unwind/eh_frame_trim.h"

#include "base/atomic.h"
#include "options/options.h"
#include "unwind/gnu_frames.h"
#include "unwind/wide_records.h"

enum { TERMINATOR_SIZE = 4, RECORD_ALIGN_LOG2 = 2, FILES_PER_TASK = 16 };

struct used_cie {
  struct cie_place place;
  size_t key_end; // In the batch's `keys`.
};

// What one task found in its files, so that the serial step need not visit them.
struct batch {
  VEC(struct used_cie) cies;
  byte_vec keys;
  VEC(struct trimmed_frame *) frames;
};

static void free_batch(struct batch *batch) {
  vec_free(&batch->frames);
  vec_free(&batch->cies);
  vec_free(&batch->keys);
}

struct trimming {
  const struct env *env;
  const struct symbol_table *symbols;
  const struct matches *matches;
  const struct eh_frames *parsed;
  struct chunks *chunks;
  struct trimmed_frames *result;
  struct batch *batches;
  size_t batch_count;
  bool has_terminator;
  bool are_read; // Only for GNU ld's image.
};

// Two CIEs are equal if their bytes are, and their relocations lead to the same places.
static void append_key(const struct trimming *trimming, const struct eh_section *in,
                       uint32_t number, byte_vec *key) {
  const struct symbol_table *symbols = trimming->symbols;
  const struct section *section = &symbols->sections->items[in->section_id];
  const struct input_file *file = section_file(symbols->sections, in->section_id);
  vec_add_bytes(key, &trimming->matches->output_ids[in->section_id], sizeof(uint32_t));
  if (trimming->env->options->policy.leaves_room) // Each share then stands alone.
    vec_add_bytes(key, &section->file_id, sizeof(uint32_t));
  vec_add_bytes(key, section->data + in->starts[number],
                in->starts[number + 1] - in->starts[number]);
  for (uint32_t i = in->records[number].first_reloc; i < in->records[number + 1].first_reloc; i++) {
    struct elf_reloc reloc = section->relocs[i];
    bool is_global = reloc.symbol_index >= file->first_global;
    reloc.offset -= in->starts[number];
    if (is_global)
      reloc.symbol_index =
          symbols->global_ids[section->file_id][reloc.symbol_index - file->first_global];
    vec_add_bytes(key, &reloc, sizeof reloc);
    vec_add_bytes(key, &(uint32_t){is_global ? 0 : section->file_id}, sizeof(uint32_t));
  }
}

static struct trimmed_frame *choose_in_section(const struct trimming *trimming,
                                               const struct eh_section *in, struct batch *batch) {
  struct arena *arena = trimming->env->arena;
  uint8_t *is_kept = arena_array(arena, uint8_t, in->record_count);
  struct trimmed_frame *frame = arena_new(arena, struct trimmed_frame);
  *frame = (struct trimmed_frame){
      .input = in,
      .is_kept = is_kept,
      .map = {.starts = in->starts,
              .homes = arena_array(arena, struct piece_home, in->record_count),
              .piece_count = in->record_count,
              .input_size = in->starts[in->record_count]}};
  if (trimming->env->options->policy.makes_gnu_image)
    frame->treatment =
        gnu_frames_treatment(trimming->env, trimming->matches, trimming->are_read, in->section_id);
  for (uint32_t number = 0; number < in->record_count && frame->treatment != FRAME_DROPPED;
       number++) {
    const struct eh_record *record = &in->records[number];
    if (frame->treatment == FRAME_COPIED &&
        (record->kind == RECORD_CIE || record->kind == RECORD_FDE))
      is_kept[number] = KEPT_UNSCANNED;
    if (record->kind != RECORD_FDE || !chunks_has(trimming->chunks, record->anchor_id))
      continue;
    if (!is_kept[record->cie]) {
      append_key(trimming, in, record->cie, &batch->keys);
      vec_push(&batch->cies, (struct used_cie){{frame, record->cie}, batch->keys.count});
    }
    is_kept[number] = is_kept[record->cie] = true;
    frame->fde_count++;
  }
  return frame;
}

static void choose_records(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct trimming *trimming = context;
  struct batch batch = {0};
  for (size_t file_id = begin; file_id < end; file_id++) {
    const struct trimmed_frame **link = &writable(trimming->result->by_file)[file_id];
    for (const struct eh_section *in = trimming->parsed->by_file[file_id]; in; in = in->next) {
      struct trimmed_frame *frame = choose_in_section(trimming, in, &batch);
      vec_push(&batch.frames, frame);
      *link = frame;
      link = &frame->next;
    }
  }
  trimming->batches[begin / FILES_PER_TASK] = batch;
}

static void drop_repeated_cies(const struct trimming *trimming) {
  VEC(struct cie_place) firsts = {0};
  struct str_map seen = {0};
  struct batch *end = trimming->batches + trimming->batch_count;
  for (const struct batch *batch = trimming->batches; batch < end; batch++) {
    size_t key_start = 0;
    vec_each (cie, &batch->cies) {
      struct str key = {(const char *)batch->keys.items + key_start, cie->key_end - key_start};
      key_start = cie->key_end;
      uint32_t found = str_map_add(&seen, key, (uint32_t)firsts.count);
      if (found == firsts.count)
        vec_push(&firsts, cie->place);
      // An FDE can only point backwards, so a later CIE of the same section cannot replace this
      // one.
      struct cie_place first = firsts.items[found], own = cie->place;
      if (first.section != own.section || first.number < own.number) {
        vec_push(&trimming->result->duplicates, (struct duplicate_cie){own, first});
        writable(own.section->is_kept)[own.number] = false;
      }
    }
  }
  vec_free(&firsts);
  str_map_free(&seen);
}

static void lead_to_kept_cies(const struct trimmed_frames *frames) {
  vec_each (duplicate, &frames->duplicates)
    writable(duplicate->dropped.section->map.homes)[duplicate->dropped.number] =
        duplicate->kept.section->map.homes[duplicate->kept.number];
}

static void place_section(struct trimming *trimming, struct trimmed_frame *frame) {
  const struct eh_section *in = frame->input;
  uint32_t id = in->section_id, size = 0;
  for (uint32_t number = 0; number < in->record_count; number++) {
    writable(frame->map.homes)[number] = (struct piece_home){id, size};
    if (frame->is_kept[number])
      size +=
          (uint32_t)align_up(in->starts[number + 1] - in->starts[number], 1 << RECORD_ALIGN_LOG2);
    else if (in->records[number].kind == RECORD_TERMINATOR)
      relaxed_store(&trimming->has_terminator, true);
  }
  frame->records_size = size;
  chunks_set_size(trimming->chunks, id, OWNER_EH_FRAME, size);
  if (in->record_count)
    chunks_set_map(trimming->chunks, id, OWNER_EH_FRAME, &frame->map);
}

static void place_records(void *context, size_t index, unsigned worker UNUSED) {
  struct trimming *trimming = context;
  vec_each (frame, &trimming->batches[index].frames)
    place_section(trimming, *frame);
  free_batch(&trimming->batches[index]);
}

// Padding between two input sections would read as a terminator, so only the first is aligned.
static void join_sections(const struct trimming *trimming) {
  struct chunks *chunks = trimming->chunks;
  struct trimmed_frames *frames = trimming->result;
  for (uint32_t file_id = 0; file_id < trimming->symbols->sections->inputs.count; file_id++) {
    for (const struct trimmed_frame *frame = frames->by_file[file_id]; frame; frame = frame->next) {
      uint32_t id = frame->input->section_id;
      if (trimming->matches->output_ids[id] == trimming->matches->output_ids[frames->last_id])
        chunks_set_alignment(chunks, id, OWNER_EH_FRAME, RECORD_ALIGN_LOG2);
      frames->fde_count += frame->fde_count;
      frames->last_id = id;
    }
  }
  // The .eh_frame of C firmware is only crtend.o's terminator, an orphan for which the script
  // leaves no room. --gc-sections drops it.
  bool is_garbage = !frames->fde_count && trimming->env->options->sections.gc_sections &&
                    (trimming->matches->traits[frames->last_id] & TRAIT_UNREACHABLE_ORPHAN);
  if ((trimming->has_terminator && !is_garbage) ||
      (frames->fde_count && trimming->env->options->output.eh_frame_hdr))
    chunks_set_size(chunks, frames->last_id, OWNER_EH_FRAME,
                    chunks->sizes[frames->last_id] + TERMINATOR_SIZE);
}

const struct trimmed_frames *eh_frames_trim(const struct env *env,
                                            const struct symbol_table *symbols,
                                            const struct matches *matches,
                                            const struct eh_frames *frames, struct chunks *chunks) {
  uint32_t file_count = symbols->sections->inputs.count;
  size_t batch_count = ((size_t)file_count + FILES_PER_TASK - 1) / FILES_PER_TASK;
  struct trimming trimming = {.env = env,
                              .symbols = symbols,
                              .matches = matches,
                              .parsed = frames,
                              .chunks = chunks,
                              .result = arena_new(env->arena, struct trimmed_frames),
                              .batches = arena_array(env->arena, struct batch, batch_count),
                              .batch_count = batch_count};
  trimming.result->by_file = arena_array(env->arena, const struct trimmed_frame *, file_count);
  bool is_for_gnu = env->options->policy.makes_gnu_image;
  trimming.are_read = is_for_gnu && gnu_frames_are_read(env, symbols, chunks);
  pool_for_ranges(env->pool, file_count, FILES_PER_TASK, choose_records, &trimming);
  drop_repeated_cies(&trimming);
  if (is_for_gnu) {
    gnu_frames_place(env, matches, trimming.are_read, trimming.result, chunks);
    for (size_t i = 0; i < batch_count; i++)
      free_batch(&trimming.batches[i]);
  } else {
    pool_for(env->pool, batch_count, place_records, &trimming);
    join_sections(&trimming);
  }
  lead_to_kept_cies(trimming.result);
  return trimming.result;
}

struct widening_job {
  const struct env *env;
  struct trimmed_frames *frames;
  struct chunks *chunks;
  bool is_impossible;
};

static void check_file(void *context, size_t file_id, unsigned worker UNUSED) {
  struct widening_job *job = context;
  for (const struct trimmed_frame *frame = job->frames->by_file[file_id]; frame;
       frame = frame->next)
    for (uint32_t number = 0; number < frame->input->record_count; number++)
      if (frame->is_kept[number] &&
          wide_record_plan(job->env, job->chunks->sections, frame->input, number).is_impossible)
        relaxed_store(&job->is_impossible, true);
}

static void widen_file(void *context, size_t file_id, unsigned worker UNUSED) {
  const struct widening_job *job = context;
  for (struct trimmed_frame *frame = writable(writable(job->frames->by_file)[file_id]); frame;
       frame = writable(frame->next)) {
    uint32_t id = frame->input->section_id, growth = 0;
    for (uint32_t number = 0; number < frame->input->record_count; number++) {
      writable(frame->map.homes)[number].offset += growth;
      if (frame->is_kept[number])
        growth +=
            WIDE_FIELD_GROWTH *
            wide_record_plan(job->env, job->chunks->sections, frame->input, number).field_count;
    }
    frame->records_size += growth;
    // GNU ld's image padded the records to their alignment, which the growth has undone.
    if (frame->record_sizes)
      chunks_set_alignment(job->chunks, id, OWNER_EH_FRAME, RECORD_ALIGN_LOG2);
    chunks_set_size(job->chunks, id, OWNER_EH_FRAME, job->chunks->sizes[id] + growth);
  }
}

bool eh_frames_widen(const struct env *env, struct trimmed_frames *frames, struct chunks *chunks) {
  struct widening_job job = {env, frames, chunks, false};
  pool_for(env->pool, chunks->sections->inputs.count, check_file, &job);
  if (job.is_impossible)
    return false;
  pool_for(env->pool, chunks->sections->inputs.count, widen_file, &job);
  lead_to_kept_cies(frames);
  frames->is_wide = true;
  return true;
}
