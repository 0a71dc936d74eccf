// Interning and archive extraction: which files are linked, and whose definition each name gets.
//
// Archives are order-insensitive. Every member's definitions are interned first; then rounds of
// extraction take, for each name that is still wanted, the earliest member that defines it.
#pragma once

#include "input/file.h"
#include "symbols/name_table.h"
#include "symbols/requests.h"

// A global symbol that an object spells NAME@VERSION or NAME@@VERSION.
struct versioned_mention {
  uint32_t file_id, index;
};

typedef VEC(struct versioned_mention) versioned_mention_vec;

struct resolution {
  struct input_files inputs;
  struct name_table *names;
  // By file id.
  uint32_t **global_ids; // As in struct symbol_table. 0 for a symbol that takes no part.
  uint32_t *common_counts;
  versioned_mention_vec versioned; // Of linked objects, in input order.
  uint32_t request_count;
};

struct resolution *resolve_names(const struct env *env, struct input_files inputs,
                                 const struct symbol_requests *requests);

// Whether a reference to the name is to be met by the member that its `member_id` names.
bool resolve_should_extract(const struct name *name);
