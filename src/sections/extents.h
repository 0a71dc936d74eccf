// What each input section comes to in the output, by section id. Each phase from garbage
// collection to the sizing of tables narrows this down, and the layout reads it.
#pragma once

#include "input/section.h"
#include "target/offset_map.h"

struct extents {
  uint8_t *is_live;
  uint64_t *sizes;
  uint8_t *align_log2;
  // NULL where the section is copied whole. A live section whose pieces all live elsewhere has
  // size 0.
  const struct offset_map **maps;
  // For a dead section that an identical one stands for, the id of that one; else 0. It gets the
  // same address and output section.
  uint32_t *stand_ins;
  // Room for thunks before a section that is the first of its rule. NULL until one needs any.
  uint32_t *leads;
};

// Nothing is live yet.
struct extents *extents_create(const struct env *env, const struct section_table *sections);

// Makes a section live, at its input size and alignment.
static inline void extents_keep(struct extents *extents, const struct section_table *sections,
                                uint32_t section_id) {
  extents->is_live[section_id] = true;
  extents->sizes[section_id] = sections->items[section_id].size;
  extents->align_log2[section_id] = sections->items[section_id].align_log2;
}

// The section itself if it is live, or else its stand-in; SECTION_NONE if it has none.
static inline uint32_t extents_live_id(const struct extents *extents, uint32_t section_id) {
  return extents->is_live[section_id] ? section_id : extents->stand_ins[section_id];
}

// Whether a live section has lost all its bytes, and so its relocations.
static inline bool extents_is_emptied(const struct extents *extents,
                                      const struct section_table *sections, uint32_t section_id) {
  return !extents->sizes[section_id] && sections->items[section_id].size;
}
