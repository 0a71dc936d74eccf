// Gives the global symbols of the input files the ids of their names, in parallel, and sums each
// symbol up in one byte, so that extraction need read neither text nor records.
//
// Every file's definitions are interned. A member's references wait until it may be linked.
#pragma once

#include "base/str_map.h"
#include "input/file.h"
#include "model/name_table.h"
#include "symbols/gnu_openings.h"

// What a symbol does with its name.
enum name_use {
  USE_WEAK = 1 << 0,      // An object's weak definition, or a script's.
  USE_EXCLUSIVE = 1 << 1, // One that is neither weak nor common.
  USE_COMMON = 1 << 2,
  USE_DEFINES = USE_WEAK | USE_EXCLUSIVE | USE_COMMON, // Any of those.
  USE_SHARED = 1 << 3,                                 // A shared library's definition.
  USE_WANTS = 1 << 4,                                  // A reference that extracts a member.
  USE_HIDES = 1 << 5, // A reference, even a weak one, that no shared library can satisfy.
  // A shared library's strong reference. One to a version names a library, so it lacks USE_WANTS.
  USE_LIBRARY_WANTS = 1 << 6,
  USE_REFERS = 1 << 7, // Any reference.
};

// Entries are numbered as ELF does, less `first_global`. Any beyond a shared library's symbols are
// their names with the version, which only extraction needs.
struct file_names {
  uint32_t *ids; // 0 for a symbol that takes no part.
  uint8_t *uses; // enum name_use.
  uint32_t count;
  uint8_t has_references; // Whether they are interned, or about to be.
  bool has_versions;      // Whether a name with an @ has been interned.
};

// Some of the global symbols of one file, so that one huge object does not hold up a job.
struct symbol_span {
  uint32_t file_id, begin, end;
};

typedef VEC(struct symbol_span) symbol_span_vec;

struct interning {
  const struct env *env;
  struct input_files inputs; // Those that define versions are copies: see versioned_records.h.
  struct name_table *names;
  VEC(struct file_names) files; // By file id.
  bool has_versioned_names;     // Whether any object has an @ in a global name.
  bool has_tried_gnu_order;     // extraction.c sets it.
  gnu_opening_vec gnu_openings; // gnu_pass.c and gnu_rescan.c set it.

  // The rest is interning.c's own.
  input_file_list file_list; // Holds `inputs`.
  symbol_span_vec spans;
  size_t global_count;              // Of all the files, linked or not.
  struct worker_findings *findings; // By worker.
  struct str_map wrapped;           // From a name to the id that references to it get.
};

void symbol_spans_add(symbol_span_vec *spans, const struct input_file *file, uint32_t file_id);

// Most members' symbol tables are too short for the hardware prefetcher. GCC would drop a call that
// only prefetches, so this is inlined.
static ALWAYS_INLINE void symbol_spans_prefetch(const symbol_span_vec *spans, size_t span_index,
                                                struct input_files inputs) {
  if (span_index >= spans->count)
    return;
  struct symbol_span span = spans->items[span_index];
  const struct elf_symbol *first = &inputs.items[span.file_id]->symbols[span.begin];
  size_t size = min_u64(span.end - span.begin, NAME_BATCH_SIZE) * sizeof *first;
  for (size_t offset = 0; offset < size; offset += CACHE_LINE_SIZE)
    __builtin_prefetch((const char *)first + offset);
}

// Interns the definitions, and sets each name's `member_id`.
struct interning interning_begin(const struct env *env, struct input_files inputs);

// The same for more files, which get the next ids.
void interning_add_files(struct interning *interning, struct input_files added);

// The id for a name that an option or a script uses.
uint32_t interning_add_name(struct interning *interning, const char *name);

// Interns, in parallel, the references of the files that are not lazy and of each member that they
// or `wanted_ids` may lead to.
void interning_read_ahead(struct interning *interning, const id_vec *wanted_ids);

// Interns a file's references, unless that has been done.
void interning_read_references(struct interning *interning, uint32_t file_id);

// The names, and each file's `ids`, outlive this.
void interning_end(struct interning *interning);
