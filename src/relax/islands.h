// An island is room for thunks and veneers among the program's code. It is usually the tail of an
// input section, its host, which simply grows. Only if no tail is within reach is it a head, before
// the first section of a run, for which the layout leaves a gap. Room is never given back, so the
// layout settles.
#pragma once

#include "layout/layout.h"
#include "target/target.h"

// The input sections that one rule of the script gathered into a loaded output section. An island
// stays in the run that needs it, because scripts mark runs with symbols so as to copy or map them
// on their own.
struct member_run {
  const uint32_t *members;
  uint32_t count;
  uint32_t output_id;
  bool is_code;
  bool has_no_islands; // Its members are data, or the parts of one function.
};

// Some members of a run: a task for the pool.
struct member_batch {
  const struct member_run *run;
  const uint32_t *begin, *end;
};

struct islands {
  const struct env *env;
  const struct section_table *sections;
  const struct placement *placement;
  struct chunks *chunks;
  VEC(struct member_run) runs;
  VEC(struct member_batch) batches;
  uint64_t code_span, image_span; // From the lowest to the highest address: of code, and of all.
  uint32_t *used_sizes; // By section id: its tail's size less padding. NULL until there is a tail.
  id_vec tail_hosts;
  bool has_grown;
};

struct island {
  uint32_t host_id; // SECTION_NONE if there is no room.
  bool is_head;
};

struct island_spot {
  struct island island;
  int64_t offset; // From a tail's start, or from a head's end.
};

// Looks at the layout as it is now, and clears `has_grown`.
void islands_survey(struct islands *islands, const struct layout *layout);

// Pads the tails that need it where they are now. Call it after the round's last reservation.
void islands_align(struct islands *islands);

// NULL if the section is in no run.
const struct member_run *islands_run_of(const struct islands *islands, uint32_t section_id);

// Where code at `addr` in `run` should put what it must reach within `range`.
struct island islands_choose(const struct islands *islands, const struct member_run *run,
                             uint64_t addr, struct reloc_range range);

struct island_spot islands_reserve(struct islands *islands, struct island island, uint32_t size);

static inline uint64_t island_addr(const struct islands *islands, struct island_spot spot) {
  uint32_t id = spot.island.host_id;
  return (spot.island.is_head ? align_down(islands->placement->addrs[id], THUNK_ALIGNMENT)
                              : placement_tail_addr(islands->placement, islands->chunks, id)) +
         (uint64_t)spot.offset;
}

// NULL if the island is not in this buffer.
static inline uint8_t *island_bytes(const struct islands *islands, struct island_spot spot,
                                    const struct output_buffer *buffer) {
  uint32_t output_id = islands->placement->output_ids[spot.island.host_id];
  uint8_t *bytes = buffer->sections[output_id];
  return bytes ? bytes + (island_addr(islands, spot) - islands->placement->outputs[output_id].addr)
               : NULL;
}

// crti.o and crtn.o open and close one function in each of these sections, and other objects add
// to its body.
static inline bool islands_falls_through(const char *name) {
  return text_equal(name, ".init") || text_equal(name, ".fini");
}

// Whether the section holds instructions, and is copied whole.
static inline bool islands_is_plain_code(const struct islands *islands, uint32_t section_id) {
  const struct section *section = &islands->sections->items[section_id];
  return section->kind == SECTION_PLAIN && (section->flags & SHF_EXECINSTR) && section->data;
}
