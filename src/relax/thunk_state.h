// The thunks of a link, as thunks.c places them and thunk_writer.c writes them.
#pragma once

#include "relax/far_branches.h"
#include "relax/veneers.h"

#define THUNK_NONE UINT32_MAX

struct thunk {
  struct destination destination;
  struct island_spot spot;
  uint32_t kind;
  uint32_t landing_pad;   // The thunk that it leads to instead, or THUNK_NONE.
  struct reloc_site site; // The one that an address thunk serves.
};

struct thunks {
  const struct env *env;
  const struct tables *tables;
  const struct layout *layout;
  struct islands islands;
  VEC(struct thunk) all;
  far_branch_vec branches;
  unsigned round;
  struct gnu_thunks *gnu;    // NULL unless thunks go where GNU ld's would.
  VEC(struct veneers) fixes; // For each erratum that an option asks to avoid.
  // Only if the policy leaves room and there are fixes.
  uint64_t *first_addrs; // By section id: in the first round.
  bool *is_concerned;    // By file id: see thunks_concern_file().
};

// Whether an indirect jump may not lead straight there.
bool thunks_need_landing_pad(const struct thunks *thunks, struct destination destination);

static inline const struct thunk_kind *kind_of(const struct thunks *thunks,
                                               const struct thunk *thunk) {
  return &thunks->env->target->thunks->kinds[thunk->kind];
}

static inline bool is_address_kind(const struct thunks *thunks, uint32_t kind) {
  const struct address_thunk_abi *abi = thunks->env->target->thunks->address;
  return abi && kind == abi->kind;
}

static inline uint64_t entry_addr(const struct thunks *thunks, uint32_t number) {
  const struct thunk *thunk = &thunks->all.items[number];
  return island_addr(&thunks->islands, thunk->spot) + kind_of(thunks, thunk)->entry_offset;
}
