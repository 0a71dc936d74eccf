// The code that the linker adds once it knows addresses: thunks for branches that cannot get to
// their destinations, and veneers against an erratum. target/thunk.h is the targets' side of it.
#pragma once

#include "layout/layout.h"
#include "sections/scan.h"
#include "target/target.h"

struct thunk_inputs {
  const struct layout *layout;
  const struct symbol_table *symbols;
  const struct scan *scan; // A redirected branch gets ACTION_SKIP here.
  struct extents *extents; // A section grows by the thunks that follow it.
  const struct output_identity *identity;
  // Where a call with ACTION_PLT goes, in the layout as it stands. It is called concurrently.
  uint64_t (*plt_addr)(const void *context, uint32_t symbol_id);
  const void *context;
};

struct thunks;

struct thunks *thunks_create(const struct env *env, struct thunk_inputs inputs);
void thunks_destroy(struct thunks *thunks);

// A step of the layout's refit. Returns whether any section grew.
bool thunks_refit(struct thunks *thunks);

// A local symbol for a thunk or a veneer, or a mapping symbol within one.
struct thunk_symbol {
  const char *name;
  uint32_t section_id;
  uint32_t size; // Zero for a mapping symbol.
  uint64_t addr;
};

typedef VEC(struct thunk_symbol) thunk_symbol_vec;

// For the caller to free.
thunk_symbol_vec thunks_list_symbols(const struct thunks *thunks);

// Writes the added code, and the instructions that lead to it. The input sections must have been
// written and relocated.
void thunks_write(const struct thunks *thunks, uint8_t *file);
