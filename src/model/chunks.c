#include "model/chunks.h"

#include <assert.h>

#include "model/shrunk.h"

enum { SECTIONS_PER_TASK = 8192 };

static enum chunk_owner owner_of(const struct env *env, const struct section *section) {
  const struct target *target = env->target;
  if (UNLIKELY(section->kind != SECTION_PLAIN))
    return section->kind == SECTION_MERGEABLE  ? OWNER_MERGE
           : section->kind == SECTION_EH_FRAME ? OWNER_EH_FRAME
           : section->kind == SECTION_SFRAME   ? OWNER_SFRAME
                                               : OWNER_INPUT;
  if (UNLIKELY(section->type == SHT_GROUP))
    return OWNER_GROUP;
  if (target->sections.unwind_index && section->type == target->sections.unwind_index->section_type)
    return OWNER_UNWIND_INDEX;
  return target->shrink && section_is_plain_code(section) ? OWNER_RELAX : OWNER_INPUT;
}

void chunks_add(struct chunks *chunks, uint32_t id, enum chunk_owner owner) {
  writable(chunks->owners)[id] = (uint8_t)owner;
  writable(chunks->sizes)[id] = chunks->sections->items[id].size;
  writable(chunks->align_log2)[id] = chunks->sections->items[id].align_log2;
}

struct creation {
  const struct env *env;
  const uint64_t *live_bits;
  struct chunks *chunks;
};

static void add_live_sections(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct creation *creation = context;
  const struct section *sections = creation->chunks->sections->items;
  for (uint32_t id = (uint32_t)max_u64(begin, SYNTHETIC_COUNT); id < end; id++)
    if (creation->live_bits[id / 64] >> id % 64 & 1)
      chunks_add(creation->chunks, id, owner_of(creation->env, &sections[id]));
}

struct chunks *chunks_create(const struct env *env, const struct section_table *sections,
                             const uint64_t *live_bits) {
  struct chunks *chunks = arena_new(env->arena, struct chunks);
  *chunks = (struct chunks){
      .sections = sections,
      .owners = arena_array(env->arena, uint8_t, sections->count),
      .sizes = arena_array(env->arena, uint64_t, sections->count),
      .align_log2 = arena_array(env->arena, uint8_t, sections->count),
      .maps = arena_array(env->arena, const struct offset_map *, sections->count),
      .leader_ids = arena_array(env->arena, uint32_t, sections->count),
  };
  if (env->target->shrink)
    chunks->shrunk = arena_array(env->arena, const struct shrunk_section *, sections->count);
  if (live_bits)
    pool_for_ranges(env->pool, sections->count, SECTIONS_PER_TASK, add_live_sections,
                    &(struct creation){env, live_bits, chunks});
  return chunks;
}

// The arrays stay where they are, since others may point to them. Any islands are dropped.
void chunks_restore(struct chunks *chunks, const struct chunks *saved) {
  size_t count = chunks->sections->count;
#define RESTORE(array) memcpy(writable(chunks->array), saved->array, count * sizeof *saved->array)
  RESTORE(owners);
  RESTORE(sizes);
  RESTORE(align_log2);
  RESTORE(maps);
  RESTORE(leader_ids);
  if (chunks->shrunk)
    RESTORE(shrunk);
#undef RESTORE
  chunks->head_sizes = chunks->tail_sizes = NULL;
  chunks->tail_alignment = 0;
}

const struct chunks *chunks_save(const struct env *env, const struct chunks *chunks) {
  struct chunks *saved = chunks_create(env, chunks->sections, NULL);
  chunks_restore(saved, chunks);
  return saved;
}

void chunks_drop(struct chunks *chunks, uint32_t id) {
  writable(chunks->owners)[id] = OWNER_NONE;
}

// An owner need not ask whether its section has been dropped.
static bool may_change(const struct chunks *chunks, uint32_t id, enum chunk_owner owner) {
  return chunks->owners[id] == owner || chunks->owners[id] == OWNER_NONE;
}

void chunks_set_size(struct chunks *chunks, uint32_t id, enum chunk_owner owner, uint64_t size) {
  assert(may_change(chunks, id, owner));
  writable(chunks->sizes)[id] = size;
}

void chunks_set_alignment(struct chunks *chunks, uint32_t id, enum chunk_owner owner,
                          unsigned align_log2) {
  assert(may_change(chunks, id, owner));
  writable(chunks->align_log2)[id] = (uint8_t)align_log2;
}

void chunks_set_map(struct chunks *chunks, uint32_t id, enum chunk_owner owner,
                    const struct offset_map *map) {
  assert(may_change(chunks, id, owner));
  writable(chunks->maps)[id] = map;
}

void chunks_set_shrunk(struct chunks *chunks, uint32_t id, const struct shrunk_section *shrunk) {
  chunks_set_map(chunks, id, OWNER_RELAX, shrunk ? &shrunk->map : NULL);
  writable(chunks->shrunk)[id] = shrunk;
}

void chunks_fold(struct chunks *chunks, uint32_t id, uint32_t leader_id) {
  chunks_drop(chunks, id);
  writable(chunks->leader_ids)[id] = leader_id;
  if (chunks->align_log2[id] > chunks->align_log2[leader_id])
    writable(chunks->align_log2)[leader_id] = chunks->align_log2[id];
}

void chunks_grow_island(const struct env *env, struct chunks *chunks, uint32_t id, bool is_head,
                        uint32_t size) {
  if (!chunks->tail_sizes) {
    chunks->head_sizes = arena_array(env->arena, uint32_t, chunks->sections->count);
    chunks->tail_sizes = arena_array(env->arena, uint32_t, chunks->sections->count);
  }
  (is_head ? writable(chunks->head_sizes) : writable(chunks->tail_sizes))[id] += size;
}

void chunks_set_aligned_tail(const struct env *env, struct chunks *chunks, uint32_t id,
                             uint32_t size, uint32_t alignment) {
  chunks_grow_island(env, chunks, id, false, 0);
  writable(chunks->tail_sizes)[id] = size;
  chunks->tail_alignment = alignment;
}
