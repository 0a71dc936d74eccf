#include "sections/merge.h"

#include "base/atomic.h"
#include "base/collect.h"
#include "base/hash.h"
#include "options/options.h"
#include "sections/split.h"
#include "sections/string_tails.h"

enum {
  SECTIONS_PER_TASK = 16384,
  BYTES_PER_TASK = 128 << 10,
  PIECES_PER_TASK = 16384,
  PIECES_PER_ROUND = 128 << 10, // Or a few tasks for each worker, if that is more.
  BATCH_SIZE = 32,
  PREFETCH_DISTANCE = 16,
};

struct merge_input {
  struct offset_map map; // First, so that the extents lead back here.
  const uint8_t *bytes;
  const struct stretch *stretches;
  uint32_t section_id, output_id;
  uint32_t first_piece, stretch_count;
  uint32_t alignment;
};

// An input, or some bytes of a large one, and the pieces that start there.
struct stretch {
  uint32_t input_number;
  uint32_t begin, end;
  uint32_t first_piece, piece_count, kept_count;
  uint32_t kept_offset, kept_size; // Where in the shrunken section its first occurrences go.
};

// Pieces are numbered through all the inputs in order, with a gap after each input for its size.
// Until a piece has its home, that entry says which section it is in and which slot it found.
//
// Most debug strings are repeats, so a table with room for every piece would be far too large for
// the cache. Inputs are merged in rounds, and the table need only hold what was kept and one round.
struct merger {
  const struct env *env;
  const struct section_table *sections;
  const uint32_t *output_ids;
  struct extents *extents;
  struct merge_input *inputs;
  struct stretch *stretches;
  uint32_t stretch_count;
  id_vec task_starts;          // Runs of stretches, and then their count.
  size_t first_task, end_task; // The round.
  uint32_t settled_count;      // The pieces of earlier rounds, which have their homes.
  uint32_t *starts;
  struct piece_home *homes;
  // Zero, or a tag from the hash above the least piece with these contents. What a piece's number
  // leads to was written in an earlier phase, so the atomics are relaxed.
  uint64_t *slots;
  uint64_t slot_count;
  uint32_t piece_count, kept_count;
  // Only when tails are merged: the last letter of each first string, and the piece that it ends.
  uint8_t *last_letters;
  uint32_t *hosts;
  void (*step)(const struct merger *, struct stretch *);
};

// Pieces are equal only if they are as strictly aligned, and go to the same output section.
struct piece {
  struct str bytes;
  uint64_t kind;
};

static uint32_t alignment_at(const struct merge_input *input, uint32_t offset) {
  uint32_t bits = offset | input->alignment;
  return bits & -bits;
}

static inline struct piece piece_at(const struct merger *merger, const struct merge_input *input,
                                    uint32_t number) {
  uint32_t start = merger->starts[number];
  return (struct piece){{(const char *)input->bytes + start, merger->starts[number + 1] - start},
                        (uint64_t)input->output_id << 32 | alignment_at(input, start)};
}

static inline const struct merge_input *input_of(const struct extents *extents, uint32_t id) {
  return (const struct merge_input *)extents->maps[id];
}

static inline struct piece numbered_piece(const struct merger *merger, uint32_t number) {
  return piece_at(merger, input_of(merger->extents, merger->homes[number].section_id), number);
}

static void split_stretch(const struct merger *merger, struct stretch *stretch) {
  struct merge_input *input = &merger->inputs[stretch->input_number];
  const struct section *section = &merger->sections->items[input->section_id];
  if (section->flags & SHF_COMPRESSED)
    input->bytes = section_bytes(merger->env, merger->sections, input->section_id);
  struct split split = {input->bytes, input->map.input_size, section->entry_size,
                        section->flags & SHF_STRINGS, (struct offset_block *)input->map.blocks};
  if (input->bytes)
    stretch->piece_count = split_pieces(&split, stretch->begin, stretch->end);
}

static void list_pieces(const struct merger *merger, struct stretch *stretch) {
  struct merge_input *input = &merger->inputs[stretch->input_number];
  uint32_t *starts = merger->starts + input->first_piece;
  split_list_starts((struct offset_block *)input->map.blocks, stretch->begin, stretch->end,
                    stretch->first_piece - input->first_piece, starts);
  for (uint32_t n = 0; n < stretch->piece_count; n++)
    merger->homes[stretch->first_piece + n].section_id = input->section_id;
  if (stretch->end < input->map.input_size)
    return;
  starts[input->map.piece_count] = input->map.input_size;
  input->map.starts = starts;
  input->map.homes = merger->homes + input->first_piece;
  merger->extents->maps[input->section_id] = &input->map;
}

// From the tag alone, so that the table can grow without reading the pieces again.
static uint32_t first_slot(const struct merger *merger, uint64_t tagged) {
  return (uint32_t)((tagged >> 32) * merger->slot_count >> 32);
}

static uint32_t next_slot(const struct merger *merger, uint32_t at) {
  return at + 1 == merger->slot_count ? 0 : at + 1;
}

// Takes the slot if it is empty, and returns what it held.
static inline uint64_t offer_to(uint64_t *slot, uint64_t offer) {
  uint64_t held = relaxed_load(slot);
  if (!held)
    __atomic_compare_exchange_n(slot, &held, offer, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return held;
}

// A repeat of a settled piece gets its home at once. It holds no slot, so no one else reads that.
static inline void claim_slot(const struct merger *merger, struct piece piece, uint64_t hash,
                              uint32_t number) {
  uint64_t offer = (hash >> 32 << 32) | number;
  uint32_t at = first_slot(merger, hash);
  for (uint64_t held; (held = offer_to(&merger->slots[at], offer)); at = next_slot(merger, at)) {
    if ((held ^ offer) >> 32)
      continue;
    struct piece other = numbered_piece(merger, (uint32_t)held);
    if (other.kind != piece.kind || !str_equal(other.bytes, piece.bytes))
      continue;
    if ((uint32_t)held < merger->settled_count) {
      merger->homes[number] = merger->homes[(uint32_t)held];
      return;
    }
    relaxed_min(&merger->slots[at], offer);
    break;
  }
  merger->homes[number].offset = at;
}

// Each stage starts, for the whole batch, a load that the next one needs.
static void claim_batch(const struct merger *merger, const struct merge_input *input,
                        uint32_t first, uint32_t count) {
  struct piece pieces[BATCH_SIZE];
  uint64_t hashes[BATCH_SIZE];
  uint32_t rivals[BATCH_SIZE], rival_count = 0;
  for (uint32_t i = 0; i < count; i++) {
    pieces[i] = piece_at(merger, input, first + i);
    hashes[i] = hash_str(pieces[i].bytes) + pieces[i].kind * UINT64_C(0x9e3779b97f4a7c15);
    __builtin_prefetch(&merger->slots[first_slot(merger, hashes[i])]);
  }
  for (uint32_t i = 0; i < count; i++) {
    uint64_t held = relaxed_load(&merger->slots[first_slot(merger, hashes[i])]);
    rivals[rival_count] = (uint32_t)held;
    rival_count += held && (held ^ hashes[i]) >> 32 == 0;
    __builtin_prefetch(&merger->starts[(uint32_t)held]);
    __builtin_prefetch(&merger->homes[(uint32_t)held]);
  }
  for (uint32_t i = 0; i < rival_count; i++)
    __builtin_prefetch(numbered_piece(merger, rivals[i]).bytes.data);
  for (uint32_t i = 0; i < count; i++)
    claim_slot(merger, pieces[i], hashes[i], first + i);
}

static void claim_pieces(const struct merger *merger, struct stretch *stretch) {
  const struct merge_input *input = &merger->inputs[stretch->input_number];
  for (uint32_t n = 0; n < stretch->piece_count; n += BATCH_SIZE)
    claim_batch(merger, input, stretch->first_piece + n,
                (uint32_t)min_u64(stretch->piece_count - n, BATCH_SIZE));
}

static void note_last_letters(const struct merger *merger, struct stretch *stretch) {
  const struct merge_input *input = &merger->inputs[stretch->input_number];
  const struct section *section = &merger->sections->items[input->section_id];
  if (!(section->flags & SHF_STRINGS) || section->entry_size != 1)
    return;
  for (uint32_t n = stretch->first_piece; n < stretch->first_piece + stretch->piece_count; n++) {
    struct str bytes = piece_at(merger, input, n).bytes;
    if (bytes.size > 1 && (uint32_t)merger->slots[merger->homes[n].offset] == n)
      merger->last_letters[n] = (uint8_t)bytes.data[bytes.size - 2];
  }
}

// A string can only end one with the same last letter, so each letter is a task.
static void find_tails(void *context, size_t task, unsigned worker) {
  (void)worker;
  const struct merger *merger = context;
  VEC(struct string_tail) strings = {0};
  const uint8_t *letters = merger->last_letters, *end = letters + merger->piece_count;
  for (const uint8_t *at = letters; (at = memchr(at, (int)task + 1, (size_t)(end - at))); at++) {
    uint32_t number = (uint32_t)(at - letters);
    struct piece piece = numbered_piece(merger, number);
    vec_push(&strings, (struct string_tail){piece.bytes, (uint32_t)(piece.kind >> 32),
                                            (uint32_t)piece.kind, number});
  }
  string_tails_find(strings.items, (uint32_t)strings.count, merger->hosts);
  vec_free(&strings);
}

// A piece that came first gets its home. Any other notes the number of the one that holds it.
static void place_first_pieces(const struct merger *merger, struct stretch *stretch) {
  const struct merge_input *input = &merger->inputs[stretch->input_number];
  uint32_t size = 0, end = stretch->first_piece + stretch->piece_count;
  for (uint32_t number = stretch->first_piece; number < end; number++) {
    struct piece_home *home = &merger->homes[number];
    if (home->section_id != input->section_id)
      continue;
    uint32_t first = (uint32_t)merger->slots[home->offset], start = merger->starts[number];
    if (merger->hosts && merger->hosts[first])
      first = merger->hosts[first];
    if (first != number) {
      *home = (struct piece_home){SECTION_NONE, first};
      continue;
    }
    *home = (struct piece_home){input->section_id,
                                (uint32_t)align_up(size, alignment_at(input, start))};
    size = home->offset + merger->starts[number + 1] - start;
    stretch->kept_count++;
  }
  stretch->kept_size = size;
}

static struct stretch *first_stretch(const struct merger *merger, size_t task) {
  return merger->stretches + merger->task_starts.items[task];
}

// Returns whether any kept piece has yet to move by its stretch's offset.
static bool join_stretches(struct merger *merger) {
  struct extents *extents = merger->extents;
  bool has_offsets = false;
  uint32_t size = 0;
  const struct stretch *end = first_stretch(merger, merger->end_task);
  for (struct stretch *stretch = first_stretch(merger, merger->first_task); stretch < end;
       stretch++) {
    const struct merge_input *input = &merger->inputs[stretch->input_number];
    merger->kept_count += stretch->kept_count;
    stretch->kept_offset = stretch->begin ? size : 0;
    size = stretch->kept_offset + stretch->kept_size;
    has_offsets |= stretch->kept_offset && stretch->kept_size;
    extents->sizes[input->section_id] = size;
    if (size == 0 && stretch->end == input->map.input_size)
      extents->align_log2[input->section_id] = 0;
  }
  return has_offsets;
}

static void shift_first_pieces(const struct merger *merger, struct stretch *stretch) {
  struct piece_home *homes = merger->homes + stretch->first_piece;
  uint32_t section_id = merger->inputs[stretch->input_number].section_id;
  for (uint32_t n = 0; stretch->kept_offset && n < stretch->piece_count; n++)
    homes[n].offset += homes[n].section_id == section_id ? stretch->kept_offset : 0;
}

static void place_repeats(const struct merger *merger, struct stretch *stretch) {
  struct piece_home *homes = merger->homes;
  const uint32_t *starts = merger->starts;
  for (uint32_t n = stretch->first_piece; n < stretch->first_piece + stretch->piece_count; n++) {
    if (homes[n].section_id != SECTION_NONE)
      continue;
    uint32_t host = homes[n].offset;
    homes[n] = homes[host];
    if (merger->hosts)
      homes[n].offset += (starts[host + 1] - starts[host]) - (starts[n + 1] - starts[n]);
  }
}

static void run_task(void *context, size_t task, unsigned worker) {
  (void)worker;
  const struct merger *merger = context;
  const struct stretch *end = first_stretch(merger, merger->first_task + task + 1);
  for (struct stretch *at = first_stretch(merger, merger->first_task + task); at < end; at++)
    merger->step(merger, at);
}

static void run_step(struct merger *merger, void (*step)(const struct merger *, struct stretch *)) {
  merger->step = step;
  pool_for(merger->env->pool, merger->end_task - merger->first_task, run_task, merger);
}

static void find_mergeable(void *context, size_t begin, size_t end, unsigned worker,
                           id_vec *found) {
  (void)worker;
  const struct merger *merger = context;
  for (uint32_t id = (uint32_t)begin; id < end; id++)
    if (merger->extents->is_live[id] && merger->sections->items[id].kind == SECTION_MERGEABLE)
      vec_push(found, id);
}

// `task_size` is how much the last task has so far.
static void add_stretches(struct merger *merger, uint32_t input_number, uint64_t *task_size) {
  struct merge_input *input = &merger->inputs[input_number];
  input->stretches = merger->stretches + merger->stretch_count;
  uint64_t size = input->map.input_size;
  // What is compressed must be unpacked as a whole. Padding between pieces depends on all before.
  bool is_padded = merger->sections->items[input->section_id].entry_size % input->alignment;
  uint64_t limit = !input->bytes || is_padded ? size : BYTES_PER_TASK;
  for (uint64_t begin = 0; begin < size; begin += limit) {
    // A large input starts a task, so that a round can end before it.
    if (*task_size >= BYTES_PER_TASK || size > limit) {
      vec_push(&merger->task_starts, merger->stretch_count);
      *task_size = 0;
    }
    struct stretch stretch = {.input_number = input_number,
                              .begin = (uint32_t)begin,
                              .end = (uint32_t)min_u64(begin + limit, size)};
    merger->stretches[merger->stretch_count++] = stretch;
    input->stretch_count++;
    *task_size += stretch.end - stretch.begin + CACHE_LINE_SIZE;
  }
}

static void gather_inputs(struct merger *merger) {
  struct arena *arena = merger->env->arena;
  const struct extents *extents = merger->extents;
  id_vec ids = collect_ids(merger->env->pool, merger->sections->count, SECTIONS_PER_TASK,
                           find_mergeable, merger);
  size_t block_count = 0;
  vec_each (id, &ids)
    block_count += split_block_count((uint32_t)extents->sizes[*id]);
  merger->inputs = arena_array(arena, struct merge_input, ids.count);
  merger->stretches = arena_array(arena, struct stretch,
                                  ids.count + block_count * OFFSET_BLOCK_SIZE / BYTES_PER_TASK);
  struct offset_block *blocks = arena_array(arena, struct offset_block, block_count);

  uint64_t task_size = BYTES_PER_TASK;
  for (uint32_t number = 0; number < ids.count; number++) {
    uint32_t id = ids.items[number], size = (uint32_t)extents->sizes[id];
    if (number + PREFETCH_DISTANCE < ids.count)
      __builtin_prefetch(&merger->sections->items[ids.items[number + PREFETCH_DISTANCE]]);
    const struct section *section = &merger->sections->items[id];
    merger->inputs[number] = (struct merge_input){
        .map = {.blocks = blocks, .input_size = size},
        .bytes = section->flags & SHF_COMPRESSED ? NULL : section->data,
        .section_id = id,
        .output_id = merger->output_ids[id],
        .alignment = 1U << min_u64(extents->align_log2[id], 31),
    };
    blocks += split_block_count(size);
    add_stretches(merger, number, &task_size);
  }
  vec_free(&ids);
  vec_push(&merger->task_starts, merger->stretch_count);
}

static bool allocate_pieces(struct merger *merger) {
  uint64_t count = 1; // No piece has number 0, so no taken slot is zero.
  for (uint32_t number = 0; number < merger->stretch_count; number++) {
    struct stretch *stretch = &merger->stretches[number];
    struct merge_input *input = &merger->inputs[stretch->input_number];
    stretch->first_piece = (uint32_t)count;
    if (stretch->begin == 0)
      input->first_piece = (uint32_t)count;
    input->map.piece_count += stretch->piece_count;
    count += stretch->piece_count + (stretch->end == input->map.input_size);
  }
  if (count > INT32_MAX) {
    diag_error(merger->env->diag, "there are more than %d strings to merge; split the program",
               INT32_MAX);
    return false;
  }
  merger->piece_count = (uint32_t)count;
  merger->starts = arena_array(merger->env->arena, uint32_t, count);
  merger->homes = arena_array(merger->env->arena, struct piece_home, count);
  return true;
}

static void merge_tails(struct merger *merger) {
  merger->last_letters = arena_array(merger->env->arena, uint8_t, merger->piece_count);
  merger->hosts = arena_array(merger->env->arena, uint32_t, merger->piece_count);
  run_step(merger, note_last_letters);
  pool_for(merger->env->pool, UINT8_MAX, find_tails, merger);
}

struct growth {
  const struct merger *merger;
  const uint64_t *old_slots;
};

static void move_slots(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  const struct growth *growth = context;
  const struct merger *merger = growth->merger;
  for (size_t i = begin; i < end; i++) {
    uint64_t held = growth->old_slots[i];
    for (uint32_t at = first_slot(merger, held); held && offer_to(&merger->slots[at], held);)
      at = next_slot(merger, at);
  }
}

static uint64_t slots_for(uint64_t piece_count) {
  return piece_count + piece_count / 4 + 1;
}

// Even if every piece before `end_piece` turns out to be new.
static void make_room(struct merger *merger, uint32_t end_piece) {
  uint32_t repeat_count = merger->settled_count - merger->kept_count;
  uint64_t old_count = merger->slot_count, needed = slots_for(end_piece - repeat_count);
  if (needed <= old_count)
    return;
  struct growth growth = {merger, merger->slots};
  merger->slot_count = min_u64(3 * needed, slots_for(merger->piece_count - repeat_count));
  merger->slots = arena_array(merger->env->arena, uint64_t, merger->slot_count);
  pool_for_ranges(merger->env->pool, old_count, PIECES_PER_TASK, move_slots, &growth);
}

// A round is of whole inputs. Returns the number of the piece after it.
static uint32_t choose_round(struct merger *merger, uint64_t least_size) {
  merger->first_task = merger->end_task;
  while (++merger->end_task < merger->task_starts.count - 1) {
    const struct stretch *next = first_stretch(merger, merger->end_task);
    if (next->begin == 0 && next->first_piece - merger->settled_count >= least_size)
      return next->first_piece;
  }
  return merger->piece_count;
}

static void merge_in_rounds(struct merger *merger) {
  // A string may be the tail of a later one, so then nothing settles early.
  bool merges_tails = merger->env->options->optimization_level >= 2;
  uint64_t round_size =
      max_u64(PIECES_PER_ROUND, (uint64_t)PIECES_PER_TASK * pool_size(merger->env->pool));
  for (merger->end_task = 0; merger->end_task < merger->task_starts.count - 1;) {
    uint32_t end_piece = choose_round(merger, merges_tails ? UINT64_MAX : round_size);
    make_room(merger, end_piece);
    run_step(merger, list_pieces);
    run_step(merger, claim_pieces);
    if (merges_tails)
      merge_tails(merger);
    run_step(merger, place_first_pieces);
    if (join_stretches(merger))
      run_step(merger, shift_first_pieces);
    run_step(merger, place_repeats);
    merger->settled_count = end_piece;
  }
}

void merge_sections(const struct env *env, const struct section_table *sections,
                    const uint32_t *output_ids, struct extents *extents) {
  struct merger merger = {
      .env = env, .sections = sections, .output_ids = output_ids, .extents = extents};
  gather_inputs(&merger);
  merger.end_task = merger.task_starts.count - 1;
  run_step(&merger, split_stretch);
  if (!diag_failed(env->diag) && allocate_pieces(&merger))
    merge_in_rounds(&merger);
  vec_free(&merger.task_starts);
}

struct writing {
  const struct merge_input *input;
  uint8_t *out;
};

// A repeat has the same home as the first occurrence, which may be another task's to write.
static void write_stretches(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  const struct writing *writing = context;
  const struct merge_input *input = writing->input;
  const struct offset_map *map = &input->map;
  for (const struct stretch *at = input->stretches + begin; at < input->stretches + end; at++) {
    uint32_t first = at->first_piece - input->first_piece;
    for (uint32_t n = first; at->kept_size && n < first + at->piece_count; n++) {
      struct piece_home home = map->homes[n];
      if (home.section_id == input->section_id && home.offset - at->kept_offset < at->kept_size)
        memcpy(writing->out + home.offset, input->bytes + map->starts[n],
               map->starts[n + 1] - map->starts[n]);
    }
  }
}

void merge_write(const struct env *env, const struct extents *extents, uint32_t section_id,
                 uint8_t *out) {
  const struct merge_input *input = input_of(extents, section_id);
  pool_for_ranges(env->pool, input->stretch_count, 1, write_stretches,
                  &(struct writing){input, out});
}
