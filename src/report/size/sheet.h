// The contents of a size report, whether this link made it or an earlier one. Every byte of an
// output has one owner: a region of the file, then an object, then a symbol or else an input
// section. What no object brought belongs to object 0, the linker.
//
// The fields named `base_` and `presence` are zero until growth.h fills them in. That also adds
// what only the base has, with no bytes, at the end of each list.
#pragma once

#include "base/env.h"
#include "base/str_map.h"

enum size_presence { SIZE_IN_BOTH, SIZE_ADDED, SIZE_REMOVED };

enum size_item_kind {
  SIZE_OF_SYMBOL,
  SIZE_OF_SECTION,
  SIZE_OF_PADDING,
  SIZE_OF_HEADER,
  SIZE_ITEM_KIND_COUNT,
};

extern const char *const size_item_kind_names[SIZE_ITEM_KIND_COUNT];

struct size_item {
  const char *name;
  const char *mangled; // NULL unless `name` was demangled.
  uint64_t size;
  int64_t base_size;
  enum size_item_kind kind;
  bool is_merged; // A symbol among merged strings or constants.
};

enum size_name_kind {
  SIZE_NAME_ALIAS,  // Another symbol of its section covers it.
  SIZE_NAME_FOLDED, // ICF or merging kept an identical copy instead.
  SIZE_NAME_LABEL,  // It has no size, and lies in no symbol.
};

// A symbol of the output that owns no byte.
struct size_other_name {
  const char *name, *mangled;
  const char *twin; // The item that has its bytes; NULL for a label.
  uint32_t twin_object;
  enum size_name_kind kind;
  bool is_merged;
  uint64_t size; // The symbol's own.
};

enum size_saving {
  SAVED_BY_GC,
  SAVED_BY_ICF,
  SAVED_BY_MERGING,
  SAVED_BY_COMDAT,
  SAVED_BY_UNWIND_TRIMMING,
  SAVED_BY_SHRINKING,
  SAVED_BY_DISCARDING,
  SAVING_COUNT,
};

extern const char *const size_saving_names[SAVING_COUNT];

// What one object contributes to one region. That may be only names or savings.
struct size_share {
  uint32_t object;
  uint64_t size;      // The sum of the items.
  uint64_t file_size; // In a compressed section, in proportion to `size`.
  int64_t base_size, base_file_size;
  uint64_t saved[SAVING_COUNT];
  VEC(struct size_item) items;
  VEC(struct size_other_name) other_names;
};

// An output section, a table of headers, or a gap between those.
struct size_region {
  const char *name;
  enum size_item_kind kind;
  enum size_presence presence;
  uint32_t output_id; // 0 unless the layout placed it and gave it its size.
  bool is_loaded, base_is_loaded;
  uint64_t addr, file_offset, file_size;
  uint64_t size; // Uncompressed: the sum of the shares.
  uint64_t base_size, base_file_size;
  VEC(struct size_share) shares; // By object, ascending.
};

typedef VEC(struct size_region) size_region_vec;

struct size_totals {
  uint64_t file_size, memory_size;
  uint64_t saved[SAVING_COUNT];
};

struct size_library {
  const char *name; // Its path.
  enum size_presence presence;
  struct size_totals totals;
};

enum size_reason_kind {
  SIZE_REASON_NONE, // The command line names the file.
  SIZE_REASON_REFERENCE,
  SIZE_REASON_OPTION,
  SIZE_REASON_WHOLE_ARCHIVE,
  SIZE_REASON_OTHER,
};

struct size_reason {
  enum size_reason_kind kind;
  uint32_t object;    // The one with the reference, which is earlier in the list.
  const char *symbol; // NULL unless a reference or an option asks for one.
};

#define SIZE_NO_LIBRARY UINT32_MAX

struct size_object {
  const char *name; // Its path, or its name in the archive.
  uint32_t library;
  enum size_presence presence;
  struct size_reason reason;
  struct size_totals totals;
};

struct size_sheet {
  const char *base_path; // NULL until it has been compared with a base.
  struct size_totals totals, base_totals;
  VEC(struct size_library) libraries;
  VEC(struct size_object) objects;
  size_region_vec regions; // In file order, with neither gap nor overlap.
  // The names of the input sections whose contents the link pools, so that an object's part depends
  // on the objects before it: merged strings, unwind records and the symbol table.
  struct str_map pooled_names;
};

// Adds the shares' sizes to their objects' totals, and those to the libraries' and the sheet's.
void size_sheet_add_up(struct size_sheet *sheet);
void size_sheet_free(struct size_sheet *sheet);
void size_share_free(struct size_share *share);

// The sizes of a base are anyone's, so these two wrap rather than overflow.
static inline int64_t size_growth(uint64_t size, uint64_t base_size) {
  return (int64_t)(size - base_size);
}

static inline int64_t size_sum(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline uint64_t size_magnitude(int64_t growth) {
  return growth < 0 ? -(uint64_t)growth : (uint64_t)growth;
}

static inline void size_share_add_base(struct size_share *share, int64_t size, int64_t file_size) {
  share->base_size = size_sum(share->base_size, size);
  share->base_file_size = size_sum(share->base_file_size, file_size);
}

// NULL for an object that is in no archive.
static inline const char *size_library_name(const struct size_sheet *sheet,
                                            const struct size_object *object) {
  return object->library == SIZE_NO_LIBRARY ? NULL : sheet->libraries.items[object->library].name;
}

// The next reason in the chain that ends at the command line, or NULL.
static inline const struct size_reason *size_reason_next(const struct size_sheet *sheet,
                                                         const struct size_reason *reason) {
  const struct size_reason *next = &sheet->objects.items[reason->object].reason;
  return reason->kind == SIZE_REASON_REFERENCE && next->kind ? next : NULL;
}
