#include "merge/merge.h"

#include <assert.h>
#include <stdlib.h>

#include "base/atomic.h"
#include "base/collect.h"
#include "base/dense_array.h"
#include "merge/gnu_merge.h"
#include "merge/split.h"
#include "merge/string_tails.h"
#include "options/options.h"

enum {
  SECTIONS_PER_TASK = 16384,
  BYTES_PER_TASK = 128 << 10,
  ENTRIES_PER_TASK = 16384,
  COST_OF_INPUT = 256, // The fixed cost of an input section, in bytes of contents.
};

// An input, or some bytes of a large one, and the pieces that start there. Stretches are numbered
// in input order, and a piece stays in the first that has it.
struct stretch {
  uint32_t begin, end;
  uint32_t first_piece, piece_count, interned_count;
  uint32_t kept_offset, kept_size; // Where in the shrunken section its own pieces go.
  id_vec claims; // In order, the table entries for which no earlier stretch had been seen.
};

struct merge_input {
  struct offset_map map; // A piece's home id is that of its entry in the piece table.
  struct merger *merger;
  const uint8_t *bytes;
  struct stretch *stretches;
  uint32_t stretch_count;
  uint32_t section_id;
  uint8_t align_log2;
};

struct merger {
  struct piece_table table;
  const struct env *env;
  const struct section_table *sections;
  const gnu_opening_vec *openings;
  const uint32_t *output_ids;
  struct chunks *chunks;
  id_vec section_ids;         // Ascending.
  struct merge_input *inputs; // In the same order.
  struct stretch *stretches;
  struct piece_home *homes; // By entry id: a compact copy of the entries' homes.
  id_vec task_starts;       // The first input of each task, and then the number of inputs.
  void (*step)(struct merge_input *);
  bool is_table_full; // Set by any thread.
};

static uint32_t number_of(const struct merge_input *input, const struct stretch *stretch) {
  return (uint32_t)(stretch - input->merger->stretches);
}

// Most inputs are one stretch, and then this is a plain call.
static void run_stretches(struct merge_input *input, pool_task *task) {
  pool_for(input->merger->env->pool, input->stretch_count, task, input);
}

static void split_stretch(void *context, size_t index, unsigned worker UNUSED) {
  struct merge_input *input = context;
  const struct section *section = &input->merger->sections->items[input->section_id];
  struct stretch *stretch = &input->stretches[index];
  struct split split = {input->bytes, input->map.input_size, section->entry_size,
                        section->flags & SHF_STRINGS, writable(input->map.blocks)};
  stretch->piece_count = split_pieces(&split, stretch->begin, stretch->end);
}

static void number_stretch(void *context, size_t index, unsigned worker UNUSED) {
  struct merge_input *input = context;
  const struct stretch *stretch = &input->stretches[index];
  split_number_pieces(writable(input->map.blocks), stretch->begin, stretch->end,
                      stretch->first_piece);
}

static void split_input(struct merge_input *input) {
  const struct merger *merger = input->merger;
  struct offset_map *map = &input->map;
  input->bytes = section_bytes(merger->env, merger->sections, input->section_id);
  if (!input->bytes)
    return;
  run_stretches(input, split_stretch);
  for (uint32_t i = 0; i < input->stretch_count; i++) {
    input->stretches[i].first_piece = map->piece_count;
    map->piece_count += input->stretches[i].piece_count;
  }
  map->home_ids = arena_array(merger->env->arena, uint32_t, map->piece_count);
  run_stretches(input, number_stretch);
  chunks_set_map(merger->chunks, input->section_id, OWNER_MERGE, map);
}

static bool intern_batch(struct merge_input *input, struct stretch *stretch, const uint32_t *starts,
                         unsigned worker) {
  struct piece_table *table = &input->merger->table;
  uint32_t *ids = writable(input->map.home_ids) + stretch->first_piece + stretch->interned_count;
  uint32_t left_count = stretch->piece_count - stretch->interned_count;
  assert(left_count > 0);
  uint32_t count = min_u64(left_count, PIECE_BATCH_SIZE);
  uint32_t output_id = input->merger->output_ids[input->section_id];
  struct piece pieces[PIECE_BATCH_SIZE];
  for (uint32_t i = 0; i < count; i++)
    pieces[i] = (struct piece){(const char *)input->bytes + starts[i], starts[i + 1] - starts[i],
                               piece_kind(output_id, starts[i] | 1U << input->align_log2)};
  if (!piece_table_intern(table, worker, pieces, count, ids))
    return false;
  uint32_t number = number_of(input, stretch);
  for (uint32_t i = 0; i < count; i++) {
    if (number < relaxed_load(&table->entries[ids[i]].first_user)) {
      relaxed_min(&table->entries[ids[i]].first_user, number);
      vec_push(&stretch->claims, ids[i]);
    }
  }
  stretch->interned_count += count;
  return true;
}

static void intern_stretch(void *context, size_t index, unsigned worker) {
  struct merge_input *input = context;
  struct stretch *stretch = &input->stretches[index];
  bool *is_table_full = &input->merger->is_table_full;
  if (stretch->interned_count == stretch->piece_count)
    return;
  uint32_t *starts = memory_alloc(stretch->piece_count + 1, sizeof *starts);
  split_list_starts(writable(input->map.blocks), input->map.input_size, stretch->begin,
                    stretch->piece_count, starts);
  while (stretch->interned_count < stretch->piece_count && !relaxed_load(is_table_full))
    if (!intern_batch(input, stretch, starts + stretch->interned_count, worker))
      relaxed_store(is_table_full, true);
  memory_free(starts);
}

// An input is split and interned in one go, so its bytes come from memory only once.
static void intern_input(struct merge_input *input) {
  if (relaxed_load(&input->merger->is_table_full))
    return;
  if (!input->map.home_ids)
    split_input(input);
  run_stretches(input, intern_stretch);
}

static void place_stretch(void *context, size_t index, unsigned worker UNUSED) {
  const struct merge_input *input = context;
  struct stretch *stretch = &input->stretches[index];
  uint32_t number = number_of(input, stretch), size = 0;
  size_t kept_count = 0;
  vec_each (id, &stretch->claims) {
    struct piece_entry *entry = &input->merger->table.entries[*id];
    if (entry->first_user != number || entry->host)
      continue;
    entry->home = (struct piece_home){input->section_id,
                                      (uint32_t)align_up(size, piece_alignment(entry->piece))};
    size = entry->home.offset + entry->piece.size;
    stretch->claims.items[kept_count++] = *id;
  }
  stretch->claims.count = kept_count;
  stretch->kept_size = size;
}

static void shift_stretch(void *context, size_t index, unsigned worker UNUSED) {
  const struct merge_input *input = context;
  const struct stretch *stretch = &input->stretches[index];
  vec_each (id, &stretch->claims)
    input->merger->table.entries[*id].home.offset += stretch->kept_offset;
}

// Gives an offset to each piece that occurs first in this input.
static void place_input(struct merge_input *input) {
  input->map.homes = input->merger->homes;
  run_stretches(input, place_stretch);
  uint32_t size = 0;
  for (uint32_t i = 0; i < input->stretch_count; i++) {
    input->stretches[i].kept_offset = size;
    size += input->stretches[i].kept_size;
  }
  if (size > input->stretches->kept_size)
    run_stretches(input, shift_stretch);
  struct chunks *chunks = input->merger->chunks;
  chunks_set_size(chunks, input->section_id, OWNER_MERGE, size);
  if (size == 0)
    chunks_set_alignment(chunks, input->section_id, OWNER_MERGE, 0);
}

static void settle_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct merger *merger = context;
  const struct piece_entry *entries = merger->table.entries;
  for (size_t id = begin; id < end; id++) {
    const struct piece_entry *keeper = &entries[entries[id].host ? entries[id].host : id];
    merger->homes[id] = keeper->home;
    merger->homes[id].offset += keeper->piece.size - entries[id].piece.size;
  }
}

static void run_task(void *context, size_t task, unsigned worker UNUSED) {
  const struct merger *merger = context;
  for (uint32_t n = merger->task_starts.items[task]; n < merger->task_starts.items[task + 1]; n++)
    merger->step(&merger->inputs[n]);
}

static void run_step(struct merger *merger, void (*step)(struct merge_input *)) {
  merger->step = step;
  pool_for(merger->env->pool, merger->task_starts.count - 1, run_task, merger);
}

// Lists the distinct strings of one-byte characters, in the order in which they first occur.
static id_vec list_narrow_strings(const struct merger *merger) {
  id_vec ids = {0};
  for (uint32_t n = 0; n < merger->section_ids.count; n++) {
    const struct merge_input *input = &merger->inputs[n];
    const struct section *section = &merger->sections->items[input->section_id];
    if (!(section->flags & SHF_STRINGS) || section->entry_size != 1)
      continue;
    for (const struct stretch *at = input->stretches; at < input->stretches + input->stretch_count;
         at++)
      vec_each (id, &at->claims)
        if (merger->table.entries[*id].first_user == number_of(input, at))
          vec_push(&ids, *id);
  }
  return ids;
}

static void find_mergeable(void *context, size_t begin, size_t end, unsigned worker UNUSED,
                           id_vec *found) {
  const struct merger *merger = context;
  for (uint32_t id = (uint32_t)begin; id < end; id++)
    if (merger->chunks->owners[id] == OWNER_MERGE)
      vec_push(found, id);
}

static bool is_merged_as_by_gnu(const struct merger *merger, uint32_t section_id) {
  return merger->env->options->policy.makes_gnu_image &&
         section_is_loaded(&merger->sections->items[section_id]);
}

// Merges the sections that follow GNU ld's rules, and takes them off the list.
static void hand_over_loaded(const struct merger *merger, id_vec *ids) {
  id_vec loaded_ids = {0};
  size_t left_count = 0;
  vec_each (id, ids) {
    if (is_merged_as_by_gnu(merger, *id))
      vec_push(&loaded_ids, *id);
    else
      ids->items[left_count++] = *id;
  }
  ids->count = left_count;
  gnu_merge_sections(merger->env, merger->openings, merger->output_ids, &loaded_ids,
                     merger->chunks);
  vec_free(&loaded_ids);
}

static void cut_into_stretches(struct merge_input *input) {
  uint64_t size = input->map.input_size, limit = BYTES_PER_TASK;
  // Padding between pieces depends on all earlier ones, so a section that needs it stays whole.
  if (size > limit &&
      input->merger->sections->items[input->section_id].entry_size % (1U << input->align_log2))
    limit = size;
  for (uint64_t begin = 0; begin < size; begin += limit)
    input->stretches[input->stretch_count++] =
        (struct stretch){.begin = (uint32_t)begin, .end = (uint32_t)min_u64(begin + limit, size)};
}

// Returns the total size of the mergeable sections.
static uint64_t gather_inputs(struct merger *merger) {
  struct arena *arena = merger->env->arena;
  const struct chunks *chunks = merger->chunks;
  id_vec ids = collect_ids(merger->env->pool, merger->sections->count, SECTIONS_PER_TASK,
                           find_mergeable, merger);
  if (merger->env->options->policy.makes_gnu_image)
    hand_over_loaded(merger, &ids);
  merger->section_ids = ids;
  uint64_t byte_count = 0, task_size = BYTES_PER_TASK;
  bool are_sizes_proven = true; // A compressed section may claim more than it holds.
  vec_each (id, &ids) {
    byte_count += chunks->sizes[*id];
    are_sizes_proven &= !(merger->sections->items[*id].flags & SHF_COMPRESSED);
  }
  merger->inputs = arena_array(arena, struct merge_input, ids.count);
  struct stretch *stretches = merger->stretches =
      arena_array(arena, struct stretch, ids.count + byte_count / BYTES_PER_TASK);
  size_t block_count = ids.count + byte_count / OFFSET_BLOCK_SIZE;
  struct offset_block *blocks = are_sizes_proven
                                    ? dense_array(merger->env, struct offset_block, block_count)
                                    : arena_array(arena, struct offset_block, block_count);
  for (uint32_t number = 0; number < ids.count; number++) {
    uint32_t id = ids.items[number], size = (uint32_t)chunks->sizes[id];
    merger->inputs[number] = (struct merge_input){
        .map = {.blocks = blocks, .input_size = size},
        .merger = merger,
        .stretches = stretches,
        .section_id = id,
        .align_log2 = (uint8_t)min_u64(chunks->align_log2[id], 31),
    };
    cut_into_stretches(&merger->inputs[number]);
    stretches += merger->inputs[number].stretch_count;
    blocks += split_block_count(size);
    if (task_size >= BYTES_PER_TASK) {
      vec_push(&merger->task_starts, number);
      task_size = 0;
    }
    task_size += size + COST_OF_INPUT;
  }
  vec_push(&merger->task_starts, (uint32_t)ids.count);
  return byte_count;
}

static bool intern_inputs(struct merger *merger) {
  do {
    merger->is_table_full = false;
    run_step(merger, intern_input);
  } while (merger->is_table_full && !diag_failed(merger->env->diag) &&
           piece_table_grow(merger->env, &merger->table));
  return !diag_failed(merger->env->diag);
}

const struct merger *merge_sections(const struct env *env, const gnu_opening_vec *openings,
                                    const uint32_t *output_ids, struct chunks *chunks) {
  struct merger *merger = arena_new(env->arena, struct merger);
  *merger = (struct merger){.env = env,
                            .sections = chunks->sections,
                            .openings = openings,
                            .output_ids = output_ids,
                            .chunks = chunks};
  piece_table_init(env, &merger->table, gather_inputs(merger));
  if (intern_inputs(merger)) {
    if (env->options->sections.optimize >= 2) {
      id_vec ids = list_narrow_strings(merger);
      string_tails_find(env->pool, merger->table.entries, &ids);
      vec_free(&ids);
    }
    merger->homes = arena_array(env->arena, struct piece_home, merger->table.count);
    run_step(merger, place_input);
    pool_for_ranges(env->pool, merger->table.count, ENTRIES_PER_TASK, settle_range, merger);
  }
  vec_free(&merger->task_starts);
  return merger;
}

struct writing {
  const struct merge_input *input;
  uint8_t *out;
};

static void write_stretch(void *context, size_t index, unsigned worker UNUSED) {
  const struct writing *writing = context;
  const struct piece_entry *entries = writing->input->merger->table.entries;
  vec_each (id, &writing->input->stretches[index].claims)
    memcpy(writing->out + entries[*id].home.offset, entries[*id].piece.data,
           entries[*id].piece.size);
}

static int compare_ids(const void *a, const void *b) {
  return (int)(*(const uint32_t *)a - *(const uint32_t *)b);
}

void merge_write(const struct merger *merger, uint32_t section_id, uint8_t *out,
                 const struct output_buffer *buffer) {
  output_buffer_clear(buffer, out, merger->chunks->sizes[section_id]); // Pieces may be padded.
  if (is_merged_as_by_gnu(merger, section_id)) {
    gnu_merge_write(merger->env, merger->chunks, section_id, out);
    return;
  }
  const uint32_t *found = vec_search(&merger->section_ids, &section_id, compare_ids);
  const struct merge_input *input = &merger->inputs[found - merger->section_ids.items];
  pool_for(merger->env->pool, input->stretch_count, write_stretch, &(struct writing){input, out});
}
