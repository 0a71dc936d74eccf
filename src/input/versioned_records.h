// An object's definitions of NAME@VERSION and NAME@@VERSION, restated so that resolution needs to
// know nothing of versions. symbols/versioned_names.h has the model.
#pragma once

#include "input/file.h"

struct versioned_record {
  uint32_t index;       // It is now spelt NAME@VERSION.
  uint32_t plain_index; // A weak record NAME at the same place, or 0 if it does not answer to NAME.
  bool is_default;      // It was spelt NAME@@VERSION.
};

// Returns a copy of the object, with `versioned` set. Each NAME@@VERSION becomes two records, and
// the NAME that ".symver NAME, NAME@VERSION" leaves behind becomes weak.
const struct input_file *versioned_records_split(const struct env *env,
                                                 const struct input_file *file);
