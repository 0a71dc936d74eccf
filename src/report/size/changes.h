// What has changed since the base, largest first. Against no base everything counts from zero, so
// the same lists then give the largest things.
#pragma once

#include "report/size/sheet.h"

struct size_change {
  const char *name;
  enum size_presence presence;
  int64_t file, memory;             // Growth. For an item, both are that of its uncompressed size.
  uint32_t object;                  // Unless it is a section or a library.
  uint32_t member_count;            // Of a reference.
  const struct size_region *region; // These two are of an item.
  enum size_item_kind kind;
};

typedef VEC(struct size_change) size_change_vec;

// The measure in which it changed more.
static inline int64_t size_change_amount(const struct size_change *change) {
  return size_magnitude(change->file) > size_magnitude(change->memory) ? change->file
                                                                       : change->memory;
}

struct size_changes {
  size_change_vec sections, libraries, objects, items;
  // Each is a new member that no other new member wants, with all the new ones that it leads to.
  size_change_vec references;
};

// `section_name` limits the lists to one output section, unless it is NULL.
struct size_changes size_changes_list(const struct env *env, const struct size_sheet *sheet,
                                      const char *section_name, bool uses_base);
void size_changes_free(struct size_changes *changes);

static inline const char *size_presence_name(enum size_presence presence) {
  return presence == SIZE_ADDED ? "added" : presence == SIZE_REMOVED ? "removed" : "resized";
}
