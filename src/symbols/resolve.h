// Interning and archive extraction: which files are linked, and whose definition each name gets.
//
// Archives are order-insensitive. Every member's definitions are interned first; then rounds of
// extraction take, for each name that is still wanted, the earliest member that defines it.
#pragma once

#include "input/file.h"
#include "symbols/name_table.h"
#include "symbols/requests.h"

struct resolution {
  struct input_files inputs;
  struct name_table *names;
  // By file id.
  uint32_t **global_ids; // As in struct symbol_table. 0 for a symbol that takes no part.
  uint32_t *common_counts;
  bool has_versioned_names; // Whether any object has an @ in a global name.
  uint32_t request_count;
};

struct resolution *resolve_names(const struct env *env, struct input_files inputs,
                                 const struct symbol_requests *requests);

// Whether a reference to the name is to be met by the member that its `member_id` names.
bool resolve_should_extract(const struct name *name);
