// Finds the branches that need thunks in the layout as it stands.
#pragma once

#include "relax/islands.h"
#include "synth/tables.h"

// What a thunk leads to, in a form that holds while the addresses change.
struct destination {
  uint32_t file_id, symbol_index;
  int64_t addend;
  bool is_plt_entry;
};

struct far_branch {
  const struct member_run *run;
  struct reloc_site site;
  struct destination destination;
  uint64_t addr, destination_addr;
  int64_t branch_addend;
  struct reloc_range reach;
  const char *refusal; // Why the target can give it no thunk, or NULL.
  uint32_t thunk;      // Set by thunks.c; may be THUNK_NONE.
  uint8_t kind;
  uint8_t action; // See struct detour.
};

typedef VEC(struct far_branch) far_branch_vec;

// Replaces `found`, in the order of the layout.
void far_branches_find(const struct tables *tables, const struct islands *islands,
                       far_branch_vec *found);

uint64_t destination_addr(const struct tables *tables, struct destination destination);

// Whether a branch at `from` gets to `to`.
bool branch_reaches(const struct target *target, struct reloc_range reach, uint64_t from,
                    uint64_t to);
