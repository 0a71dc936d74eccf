// The files that GNU ld would open, in its order. Its image depends on them: see
// relax/gnu_serials.h.
#pragma once

#include "base/sort.h"
#include "input/file.h"

enum opening_purpose {
  OPENED_FOR_MACHINE, // The first member of an archive that is searched for, or is under -static.
  OPENED_FOR_COMMON,  // A member that might initialise a common symbol.
  OPENED_TO_LINK,
  OPENED_FROM_LTO, // A compiled object, which is linked too.
};

struct gnu_opening {
  const struct input_file *file;
  uint32_t source_index; // Among the gathered files. An archive that is named twice has two.
  enum opening_purpose purpose;
  uint32_t given_id; // If `file` is a stub for IR: the id of the real one among the link's inputs.
  bool is_in_later_round; // Of a group.
};

typedef VEC(struct gnu_opening) gnu_opening_vec;

// The same for a file and the copies that resolution and LTO make of it.
static inline uint64_t gnu_file_key(const struct input_file *file) {
  return (uintptr_t)file->name;
}

// The indices of the openings that link a file, sorted by its key.
keyed_id_vec gnu_openings_of_linked(const gnu_opening_vec *openings);
