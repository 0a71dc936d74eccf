// Room for the linker's own code among the program's. An island is an input section's tail: the
// section grows, and the layout needs to know nothing more. Room is never given back, so the
// layout settles.
#pragma once

#include "layout/layout.h"
#include "target/reloc.h"

// What one rule of the plan gathered into an executable section. An island stays in the run that
// needs it, because scripts mark runs with symbols so as to copy or map them on their own.
struct code_run {
  const uint32_t *members;
  uint32_t count;
  uint32_t output_id;
  bool falls_through; // Its members are the parts of one function, so it has no islands.
};

// Some members of a run: a task for the pool.
struct code_batch {
  const struct code_run *run;
  const uint32_t *begin, *end;
};

struct islands {
  const struct section_table *sections;
  const struct placement *placement;
  struct extents *extents;
  VEC(struct code_run) runs;
  VEC(struct code_batch) batches;
  uint64_t code_span; // From the lowest address of code to the highest.
  bool has_grown;
};

struct island_spot {
  uint32_t host_id; // SECTION_NONE if there is no room.
  uint32_t alignment;
  uint64_t offset;
};

// Looks at the layout as it is now, and clears `has_grown`.
void islands_survey(struct islands *islands, const struct layout *layout);

// NULL if the section is not code.
const struct code_run *islands_run_of(const struct islands *islands, uint32_t section_id);

// The section on whose tail code at `addr` in `run` should put what it must reach within `range`,
// or SECTION_NONE.
uint32_t islands_choose_host(const struct islands *islands, const struct code_run *run,
                             uint64_t addr, struct reloc_range range);

struct island_spot islands_reserve(struct islands *islands, uint32_t host_id, uint32_t size,
                                   uint32_t alignment);

static inline uint64_t island_addr(const struct islands *islands, struct island_spot spot) {
  return align_up(islands->placement->addrs[spot.host_id] + spot.offset, spot.alignment);
}

static inline uint8_t *island_bytes(const struct islands *islands, struct island_spot spot,
                                    uint8_t *file) {
  return file + placement_file_offset(islands->placement, spot.host_id) +
         (island_addr(islands, spot) - islands->placement->addrs[spot.host_id]);
}

// Whether the section holds instructions, and is copied whole.
static inline bool islands_is_plain_code(const struct islands *islands, uint32_t section_id) {
  const struct section *section = &islands->sections->items[section_id];
  return section->kind == SECTION_PLAIN && (section->flags & SHF_EXECINSTR) && section->data;
}
