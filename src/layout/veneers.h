// Finds the instructions that would trip an erratum where they are, and moves each to a
// veneer on an island.
#pragma once

#include "layout/islands.h"

struct hazard {
  const struct member_run *run;
  uint32_t section_id;
  uint64_t offset; // Of the instruction to move.
  struct island_spot veneer;
};

typedef VEC(struct hazard) hazard_vec;

// Room for some veneers. Every round hands it out afresh, because hazards move with the code.
struct veneer_block {
  struct island_spot spot;
  uint32_t size, used_size;
};

struct veneers {
  const struct erratum_abi *abi;
  hazard_vec hazards;
  VEC(struct veneer_block) blocks;
  unsigned round;
};

void veneers_refit(const struct env *env, struct veneers *veneers, struct islands *islands);

// The sections must have been written and relocated.
void veneers_write(const struct env *env, const struct veneers *veneers,
                   const struct islands *islands, uint8_t *file);
