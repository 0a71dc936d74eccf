// A chunk is a range of the output with one owner. Chunks are all that the layout places and the
// writer runs. Each live input section becomes one, as does each synthetic section, under the
// section's id.
//
// The owner alone says how large its chunk is, and writes every byte of it and no other. The calls
// that change a chunk take the owner's name and assert it.
#pragma once

#include "input/section.h"
#include "target/offset_map.h"

enum chunk_owner {
  OWNER_NONE,          // The section is not in the output.
  OWNER_INPUT,         // Its object: the section is copied whole, and relocated.
  OWNER_MERGE,         // merge.h: the strings or constants that no earlier section has.
  OWNER_DEBUG_STRINGS, // debug_strings.h: the strings that the dictionary lacks.
  OWNER_EH_FRAME,      // eh_frame_trim.h: the unwind records of live functions.
  OWNER_SFRAME,        // sframe_merge.h: a whole table, or nothing.
  OWNER_UNWIND_INDEX,  // unwind_index.h: a piece of ARM's .ARM.exidx.
  OWNER_GROUP,         // groups.h: an SHT_GROUP section under -r.
  OWNER_RELAX,         // shrunk.h: code on a target where the linker takes bytes out of it.
  OWNER_SYNTHETIC,     // Its line of synthetic.def.
};

// By section id.
struct chunks {
  const struct section_table *sections;
  const uint8_t *owners; // enum chunk_owner
  const uint64_t *sizes; // In the output. Until the owner says otherwise, the input section's.
  const uint8_t *align_log2;
  const struct offset_map *const *maps;       // NULL where the section's bytes stay together.
  const struct shrunk_section *const *shrunk; // NULL unless the target has OWNER_RELAX.
  // For a section that ICF has folded, the one that was kept, whose address it gets. Otherwise 0.
  const uint32_t *leader_ids;
  // The islands of thunks just before and after each chunk. Both are NULL until there is one.
  const uint32_t *head_sizes, *tail_sizes;
  // Unless zero, each tail is laid out like an input section of this alignment, after padding.
  uint32_t tail_alignment;
};

// `live_bits` has a bit for each input section that gets a chunk, or is NULL if none does.
struct chunks *chunks_create(const struct env *env, const struct section_table *sections,
                             const uint64_t *live_bits);

// For a layout that may have to start again. The second undoes all changes since the first.
const struct chunks *chunks_save(const struct env *env, const struct chunks *chunks);
void chunks_restore(struct chunks *chunks, const struct chunks *saved);

// Calls for different chunks may run concurrently.
void chunks_add(struct chunks *chunks, uint32_t id, enum chunk_owner owner);
void chunks_drop(struct chunks *chunks, uint32_t id);
void chunks_set_size(struct chunks *chunks, uint32_t id, enum chunk_owner owner, uint64_t size);
void chunks_set_alignment(struct chunks *chunks, uint32_t id, enum chunk_owner owner,
                          unsigned align_log2);
void chunks_set_map(struct chunks *chunks, uint32_t id, enum chunk_owner owner,
                    const struct offset_map *map);
void chunks_set_shrunk(struct chunks *chunks, uint32_t id, const struct shrunk_section *shrunk);

// Drops a chunk in favour of an identical one, which must now suit the alignment of both.
void chunks_fold(struct chunks *chunks, uint32_t id, uint32_t leader_id);

// Adds `size` bytes to the island before or after a chunk.
void chunks_grow_island(const struct env *env, struct chunks *chunks, uint32_t id, bool is_head,
                        uint32_t size);

// Sets the size of a tail, with its padding. `alignment` becomes that of all tails.
void chunks_set_aligned_tail(const struct env *env, struct chunks *chunks, uint32_t id,
                             uint32_t size, uint32_t alignment);

static inline bool chunks_has(const struct chunks *chunks, uint32_t id) {
  return chunks->owners[id] != OWNER_NONE;
}

// The section itself if it has a chunk, or else its ICF leader; SECTION_NONE if it has neither.
static inline uint32_t chunks_live_id(const struct chunks *chunks, uint32_t id) {
  return chunks_has(chunks, id) ? id : chunks->leader_ids[id];
}

static inline uint32_t chunks_head_size(const struct chunks *chunks, uint32_t id) {
  return chunks->head_sizes ? chunks->head_sizes[id] : 0;
}

static inline uint32_t chunks_tail_size(const struct chunks *chunks, uint32_t id) {
  return chunks->tail_sizes ? chunks->tail_sizes[id] : 0;
}

// The size of a chunk with the island after it.
static inline uint64_t chunks_span(const struct chunks *chunks, uint32_t id) {
  return chunks->sizes[id] + chunks_tail_size(chunks, id);
}

// Whether a live section has lost all its bytes, and so its relocations.
static inline bool chunks_is_emptied(const struct chunks *chunks, uint32_t id) {
  return !chunks->sizes[id] && chunks->sections->items[id].size;
}
