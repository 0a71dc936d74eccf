// Which files are linked, in what order, and whose definition each name gets.
//
// The files are numbered anew, in the order in which they are linked. From then on a lower id means
// the weak definition or COMDAT group that wins, and the constructor that runs first.
#pragma once

#include "symbols/interning.h"
#include "symbols/requests.h"

struct resolution {
  struct input_files inputs;
  const struct name_table *names;
  // By file id.
  const uint32_t *given_ids; // The id that it had in the list that resolve_names() was given.
  const uint32_t *const *global_ids; // As in struct symbol_table. 0 for an ignored symbol.
  const uint32_t *common_counts;
  bool has_versioned_names; // Whether any object has an @ in a global name.
  uint32_t request_count;
  bool has_tried_gnu_order;     // See extraction.h. If not, lld's order alone chose the members.
  gnu_opening_vec gnu_openings; // Empty unless that order was tried.
  const uint32_t *file_ids;     // By given id, such as a name's `member_id`.
};

static inline struct name *resolution_edit_names(struct resolution *resolution) {
  return writable(writable(resolution->names)->names);
}

struct resolution *resolve_names(const struct env *env, struct input_files inputs,
                                 const struct symbol_requests *requests);

// The member that a reference to the name from code that LTO has compiled would extract, or 0.
uint32_t resolve_find_member(const struct resolution *trial, const struct name *name);
