// Works around a processor's erratum, as --fix-cortex-a53-843419 asks. A hazard is an instruction
// that would trip it at its address. Each moves to a veneer on an island, and a branch replaces it.
#pragma once

#include "relax/islands.h"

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
  bool is_for_gnu; // gnu_veneers.h has found the hazards.
};

// Replaces `hazards` with the places in the islands' batches of code that may trigger the erratum.
void veneers_find_hazards(const struct erratum_abi *abi, const struct islands *islands,
                          hazard_vec *hazards);

void veneers_refit(struct veneers *veneers, struct islands *islands);

// A veneer holds an instruction as it is after relocation. So the writer of the instruction's
// section makes the veneer's code, and leaves it here for the writer of the islands. By hazard.
struct veneer_code {
  uint8_t *bytes;
  bool *is_used;
};

// Replaces the harmful instructions of a section, which has been relocated.
void veneers_move(const struct veneers *veneers, const struct islands *islands, uint32_t section_id,
                  uint8_t *section_bytes, struct veneer_code code);

void veneers_write(const struct veneers *veneers, const struct islands *islands,
                   struct veneer_code code, const struct output_buffer *buffer);
