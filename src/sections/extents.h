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
};

// Nothing is live yet; sizes and alignments are the inputs' own.
struct extents *extents_create(const struct env *env, const struct section_table *sections);
