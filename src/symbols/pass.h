// One pass along the command line: the files that it has linked so far, and what those do with
// each name. lld_pass.h and gnu_pass.h decide which file comes next.
#pragma once

#include "symbols/interning.h"

// What an option or a script does with a name.
struct name_request {
  uint32_t id;
  uint32_t position;  // Among the input files, where GNU ld acts on it.
  uint8_t use;        // USE_WANTS or USE_WEAK.
  bool lld_acts_last; // After the last input, as on all but -u and EXTERN.
};

typedef VEC(struct name_request) name_request_vec;

struct pass {
  struct interning *interning;
  id_vec linked; // File ids, in the order in which they were linked.
  bool has_duplicate;
  bool has_commons;

  byte_vec is_linked; // By file id.
  byte_vec uses;      // By name id: the union of the linked files' enum name_use.
  id_vec open;        // Names that may need a member, and have not been looked at. Last is next.
};

// Call it again whenever the interning has been given more files.
void pass_make_room(struct pass *pass);
void pass_free(struct pass *pass);

// Links a file, and opens the names that it refers to.
void pass_link(struct pass *pass, uint32_t file_id);
void pass_request(struct pass *pass, struct name_request request);

// Whether a name with these uses is waiting for a member.
static inline bool pass_is_unmet(uint8_t uses) {
  return (uses & (USE_WANTS | USE_DEFINES)) == USE_WANTS &&
         (uses & (USE_SHARED | USE_HIDES)) != USE_SHARED;
}

// Whether it is a common symbol that nothing has initialised. It beats a weak definition.
static inline bool pass_lacks_value(uint8_t uses) {
  return (uses & (USE_COMMON | USE_EXCLUSIVE | USE_SHARED)) == USE_COMMON;
}

// Whether a member defines a name that is unmet.
bool pass_is_wanted(const struct pass *pass, uint32_t member_id);

// Whether a member gives a common symbol its initial value, as Fortran's BLOCK DATA does.
// `has_library_value`, by name id or NULL, marks the commons that a library has initialised.
bool pass_is_block_data(const struct pass *pass, uint32_t member_id,
                        const uint8_t *has_library_value);

// Whether that strong definition surely clashes with an earlier one. This leaves out what bind.c
// may yet accept: a copy in a COMDAT group, an absolute value, and NAME beside NAME@@VERSION.
bool pass_is_sure_duplicate(const struct input_file *file, uint32_t index);
