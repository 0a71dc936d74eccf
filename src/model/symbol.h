// The global symbols, each bound to its one definition. Ids depend on timing, so they must never
// order the output: symbol_order_key() does that.
#pragma once

#include "base/sort.h"
#include "base/str_map.h"
#include "input/section.h"
#include "model/name_table.h"

enum { SYMBOL_NONE }; // No symbol has id 0.

enum symbol_kind {
  SYMBOL_UNUSED, // A spare id, or a name that only unextracted members have.
  SYMBOL_UNDEFINED,
  SYMBOL_IN_SECTION, // `value` is an offset in input section `section_id`, perhaps a synthetic one.
  SYMBOL_ABSOLUTE,
  SYMBOL_COMMON,   // Left to the final link.
  SYMBOL_IMPORTED, // Defined by a shared library.
  // The layout gives these their values.
  SYMBOL_ASSIGNED,
  SYMBOL_ASSIGNED_ABSOLUTE, // It does not move with the image.
};

enum symbol_flag {
  SYMBOL_IN_OBJECT = 1 << 0,        // An object has it, or the linker defines it.
  SYMBOL_IS_REFERENCED = 1 << 1,    // An object or a PROVIDE refers to it...
  SYMBOL_IS_WANTED = 1 << 2,        // ...and not weakly.
  SYMBOL_IN_LIBRARY = 1 << 3,       // A shared library defines it or refers to it.
  SYMBOL_IS_ROOT = 1 << 4,          // An option or a script refers to it.
  SYMBOL_IS_LOCALIZED = 1 << 5,     // By a version script or --exclude-libs.
  SYMBOL_IS_EXPORTED = 1 << 6,      // A definition that .dynsym lists.
  SYMBOL_IS_PREEMPTIBLE = 1 << 7,   // The loader chooses its definition.
  SYMBOL_IS_FILE_LOCAL = 1 << 8,    // A local symbol that was given an id for a GOT or PLT entry.
  SYMBOL_LIBRARY_REFERS = 1 << 9,   // A shared library leaves it undefined.
  SYMBOL_HAS_OWN_VERSION = 1 << 10, // Its object names it NAME@VERSION or NAME@@VERSION.
  SYMBOL_MAY_BE_MISSING = 1 << 11,  // --ignore-unresolved-symbol
  SYMBOL_HAS_VENEER = 1 << 12,      // A secure entry function: see gateways.h.
  SYMBOL_ONLY_FEEDS = 1 << 13,      // No root after all: see plan/feeds.h.
};

// The top bit of st_other. ABIs use it for a function with a calling convention of its own.
enum { SYMBOL_PROCESSOR_MARK = 0x80 };

struct symbol {
  union {
    uint64_t value;
    uint64_t common_id;      // SYMBOL_COMMON: a section, never live, with its size and alignment.
    uint64_t assigned_index; // The assigned kinds: its place in the placement's `assigned`.
  };
  uint32_t section_id;
  uint32_t file_id, index; // Its definition, or else its first reference. File 0 has no records.
  uint16_t flags;
  uint16_t version; // For a definition of ours, its .gnu.version entry.
  uint8_t kind;
  uint8_t type, binding, visibility; // STT_, STB_ and STV_.
  uint8_t processor_marks;           // SYMBOL_PROCESSOR_MARK, if any object's record has it.
  uint8_t definition_marks;          // The bits of its definition's st_other above the visibility.
};

_Static_assert(sizeof(struct symbol) == 32, "two symbols a line");

struct symbol_table {
  const struct symbol *items;
  uint32_t count, capacity;
  const struct name_table *names; // Its ids are the symbols' ids.
  // By file id, then by ELF's number less `first_global`. NULL for a file that is not linked.
  const uint32_t *const *global_ids;
  bool has_commons;
  bool has_joined_commons; // Several may share a section: see gnu_commons.h.
  uint32_t assigned_count;
  uint32_t internal_count; // Orders the symbols of file 0.
  const struct section_table *sections;
  struct input_files inputs_before_lto;  // For messages. Empty without LTO.
  struct input_files needed_libraries;   // Those that get a DT_NEEDED.
  struct input_files indirect_libraries; // Those that only libraries need.
  struct str_map merged_ids;             // By name: the symbol that it turned out to stand for.
  id_vec versioned_assignments;          // The linker's definitions that have an @ in their names.
};

// As it was interned: "f" for f@@V, but "f@V" for a hidden version.
static inline struct str symbol_name(const struct symbol_table *table, uint32_t symbol_id) {
  return name_text(&table->names->names[symbol_id]);
}

static inline struct str symbol_name_without_version(struct str name) {
  const char *at = memchr(name.data, '@', name.size);
  return (struct str){name.data, at ? (size_t)(at - name.data) : name.size};
}

// For messages: demangled unless the options forbid it.
const char *symbol_describe(const struct env *env, const struct symbol_table *table,
                            uint32_t symbol_id);
const char *symbol_describe_name(const struct env *env, struct str name);

// SYMBOL_NONE if no linked file defines it or refers to it.
uint32_t symbol_find(const struct symbol_table *table, struct str name);

// The record that defines it or first refers to it; NULL for a symbol of the linker's own.
const struct elf_symbol *symbol_record(const struct symbol_table *table, uint32_t symbol_id);
uint64_t symbol_size(const struct symbol_table *table, uint32_t symbol_id);

// Whether this output holds its definition.
static inline bool symbol_is_defined(const struct symbol *symbol) {
  return symbol->kind > SYMBOL_UNDEFINED && symbol->kind != SYMBOL_IMPORTED;
}

static inline bool symbol_is_hidden(const struct symbol *symbol) {
  return symbol->visibility == STV_HIDDEN || symbol->visibility == STV_INTERNAL;
}

// Keeps the stricter of the two.
static inline void symbol_restrict_visibility(struct symbol *symbol, uint8_t visibility) {
  if (visibility && (!symbol->visibility || visibility < symbol->visibility))
    symbol->visibility = visibility;
}

// Binds a symbol to a shared library's definition.
void symbol_import(struct symbol_table *table, uint32_t symbol_id, uint32_t library_id,
                   uint32_t index);

static inline uint64_t symbol_order_key(const struct symbol *symbol) {
  return (uint64_t)symbol->file_id << 32 | symbol->index;
}

// The symbols that `wanted` accepts, in output order. It is called concurrently.
id_vec symbol_select(const struct env *env, const struct symbol_table *table,
                     bool (*wanted)(const void *context, uint32_t symbol_id), const void *context);

// Definitions by the linker, made on one thread after resolution and before the exports are
// chosen. They may move `items`.
struct linker_definition {
  enum symbol_kind kind; // For the assigned kinds, `value` is not used.
  uint32_t section_id;
  uint64_t value;
  uint8_t type;
  bool is_hidden;
  bool is_provided; // Only if something refers to it and no object defines it.
};

// Returns the symbol's id, or SYMBOL_NONE if it was only provided and is not wanted.
uint32_t symbol_define(const struct env *env, struct symbol_table *table, struct str name,
                       struct linker_definition definition);

// Counts as a reference for later PROVIDEs, and as a root of garbage collection. Extracts nothing.
uint32_t symbol_add_reference(const struct env *env, struct symbol_table *table, struct str name);

// Counts as a reference for later PROVIDEs only.
void symbol_note_library_reference(const struct env *env, struct symbol_table *table,
                                   struct str name);

// A local symbol in the form of a global one. It is undefined if its section was discarded.
static inline struct symbol symbol_of_local(const struct section_table *sections, uint32_t file_id,
                                            uint32_t symbol_index) {
  const struct input_file *file = sections->inputs.items[file_id];
  const struct elf_symbol *record = &file->symbols[symbol_index];
  uint32_t section_index = input_file_symbol_section(file, symbol_index);
  struct symbol symbol = {
      .value = symbol_index ? record->value : 0,
      .section_id =
          section_index < file->section_count ? sections->objects[file_id].ids[section_index] : 0,
      .file_id = file_id,
      .index = symbol_index,
      .flags = SYMBOL_IS_FILE_LOCAL,
      .type = (uint8_t)elf_symbol_type(record),
      .binding = STB_LOCAL,
      .definition_marks = record->other & ~3U,
  };
  symbol.kind = symbol.section_id                                       ? SYMBOL_IN_SECTION
                : record->section_index == SHN_ABS || symbol_index == 0 ? SYMBOL_ABSOLUTE
                                                                        : SYMBOL_UNDEFINED;
  return symbol;
}

// The global symbol that an object's symbol stands for; SYMBOL_NONE if it is local.
static inline uint32_t symbol_id_in_file(const struct symbol_table *table, uint32_t file_id,
                                         uint32_t symbol_index) {
  uint32_t first_global = table->sections->inputs.items[file_id]->first_global;
  return symbol_index < first_global ? SYMBOL_NONE
                                     : table->global_ids[file_id][symbol_index - first_global];
}

static inline uint32_t *symbol_edit_global_ids(struct symbol_table *table, uint32_t file_id) {
  return writable(writable(table->global_ids)[file_id]);
}

// What an object's symbol means, be it local or global.
static ALWAYS_INLINE struct symbol symbol_of_file(const struct symbol_table *table,
                                                  uint32_t file_id, uint32_t symbol_index) {
  uint32_t id = symbol_id_in_file(table, file_id, symbol_index);
  return id ? table->items[id] : symbol_of_local(table->sections, file_id, symbol_index);
}

// Adds a symbol that its name does not find. May move `items`.
uint32_t symbol_add_private(const struct env *env, struct symbol_table *table, struct str name,
                            struct symbol symbol);

// Gives a local symbol an id of its own. May move `items`.
uint32_t symbol_add_local(const struct env *env, struct symbol_table *table, uint32_t file_id,
                          uint32_t symbol_index);
