// Some sections can be made only from the finished output: compressed ones, and the index of the
// debug information. Such an output is drafted in memory, and then copied with those replaced.
#pragma once

#include "base/env.h"
#include "base/vec.h"
#include "elf/records.h"
#include "sections/placement.h"

typedef VEC(struct str) str_vec;

struct draft_section {
  struct elf_section header;
  const char *name;
  struct str bytes; // In the draft.
  str_vec pieces;   // What the output gets: at first, `bytes` alone.
};

struct draft {
  const uint8_t *bytes;
  const struct placement *placement;
  struct elf_header header;
  struct draft_section *sections; // By ELF's number.
  uint32_t section_count;
  uint64_t fixed_size; // What the loader maps cannot move.
};

struct draft draft_open(const struct env *env, const uint8_t *bytes, uint64_t size,
                        const struct placement *placement, uint32_t section_count);

// NULL if there is no such section.
struct draft_section *draft_find(const struct draft *draft, const char *name);

// Gives the sections their final places, and returns the size of the file.
uint64_t draft_settle(const struct env *env, struct draft *draft);

// Where a byte of a section that was not replaced has gone.
uint64_t draft_final_offset(const struct draft *draft, const uint8_t *byte);

// `file` is zeroed.
void draft_copy(const struct env *env, const struct draft *draft, uint8_t *file);
