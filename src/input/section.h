// The input sections of the linked objects, numbered densely in command-line order. Losing COMDAT
// copies and the tables of symbols and relocations have no id, nor do SHT_GROUP sections unless -r
// passes them on.
#pragma once

#include "base/vec.h"
#include "input/file.h"
#include "target/synthetic.h"

enum { SECTION_COUNT_LIMIT = 1 << 26 };

// Before SHF_COMPRESSED, GNU tools renamed a compressed .debug_NAME to .zdebug_NAME, and began it
// with "ZLIB" and a big-endian size of eight bytes. The table has it by its usual name, with the
// flag.
enum { ZDEBUG_HEADER_SIZE = 12 };

enum section_kind {
  SECTION_UNUSED, // A spare id. It is never live.
  SECTION_PLAIN,
  SECTION_MERGEABLE,
  SECTION_EH_FRAME,
  SECTION_SFRAME,
  SECTION_COMMON, // The storage of a common symbol, named "COMMON" (".tcommon" if TLS).
  SECTION_SYNTHETIC,
};

struct section {
  const char *name;
  const uint8_t *data;            // NULL for NOBITS and synthetic sections. May be compressed.
  const struct elf_reloc *relocs; // NULL if they need decoding: see section_relocs().
  uint64_t size;                  // In the input, uncompressed.
  uint32_t reloc_count;
  uint32_t reloc_index; // ELF's number for the relocation section, or 0.
  uint32_t file_id;
  union {
    uint32_t index;        // ELF's number.
    uint32_t symbol_index; // SECTION_COMMON, which has no section header.
  };
  uint32_t type, flags;
  uint32_t linked_id; // What an SHF_LINK_ORDER section describes, or 0.
  uint16_t entry_size;
  uint8_t align_log2;
  uint8_t kind;
};

_Static_assert(sizeof(struct section) == CACHE_LINE_SIZE, "one line a section");

// What one file brings to the link. Its section records are a slice of the link-wide array, since
// the hot loops go by id.
struct object {
  const struct input_file *file;
  uint32_t first_id, end_id;
  const uint32_t *ids; // By ELF's number; SECTION_NONE for one without an id. NULL unless linked.
  // By ELF's number, the sections that were consumed rather than placed; 0 if absent.
  uint32_t property_note_index, attributes_index, significance_index, call_graph_index;
  uint32_t common_id;    // For the first common symbol; the others follow in symbol order.
  id_vec group_name_ids; // Of its COMDAT groups, won or lost. Only if the policy leaves room.
  id_vec tied_groups;    // For --gc-sections: ELF's numbers of groups with several linked members.
  id_vec opaque_indices; // ELF's numbers of sections that may not survive concatenation, as .BTF.
  bool has_link_warnings, wants_libraries;
  bool wants_executable_stack, lacks_stack_note;
  bool lists_tagged_variables;
  bool has_code; // An executable section that is not empty.
  bool has_sframe;
  bool has_split_stacks; // It was compiled with -fsplit-stack.
};

struct section_table {
  const struct section *items; // Starts with the synthetic ones.
  uint32_t count;
  const struct object *objects; // By file id.
  struct input_files inputs;
};

// The kind of memory that an SHF_GNU_MBIND section asks for. Zero for any other.
uint32_t section_memory_kind(const struct section_table *table, uint32_t section_id);

static inline const struct input_file *section_file(const struct section_table *table,
                                                    uint32_t section_id) {
  return table->inputs.items[table->items[section_id].file_id];
}

static inline bool section_is_loaded(const struct section *section) {
  return section->flags & SHF_ALLOC;
}

// Unwind tables are split up, so that they keep no code alive and lose the entries of dead code.
static inline bool section_is_unwind_table(const struct section *section) {
  return section->kind == SECTION_EH_FRAME || section->kind == SECTION_SFRAME;
}

// A note without SHF_ALLOC that has relocations. They are decoded like those of a loaded section.
static inline bool section_is_unloaded_note(const struct section *section) {
  return section->type == SHT_NOTE && !(section->flags & (SHF_ALLOC | SHF_COMPRESSED)) &&
         section->reloc_count;
}

// The object's section with the target's `file_table_name`, or SECTION_NONE.
uint32_t section_find_file_table(const struct env *env, const struct section_table *table,
                                 uint32_t file_id);

// The relocation at `offset` of such a table, or NULL. It may miss one if they are out of order.
const struct elf_reloc *section_find_word_reloc(const struct section *table, uint64_t offset,
                                                unsigned word_size);

// "a.o:(.text)" and "a.o:(.text+0x1a)", for messages.
const char *section_describe(const struct env *env, const struct section_table *table,
                             uint32_t section_id);
const char *section_describe_place(const struct env *env, const struct section_table *table,
                                   uint32_t section_id, uint64_t offset);

// Writes the section's `size` uncompressed bytes. Reports damage and returns false.
bool section_copy(const struct env *env, const struct section_table *table, uint32_t section_id,
                  uint8_t *out);

// The uncompressed bytes: in the file if they are there, else in the arena. NULL after an error.
const uint8_t *section_bytes(const struct env *env, const struct section_table *table,
                             uint32_t section_id);

// The relocations, decoded into `scratch` if need be, with any implicit addends read from the
// uncompressed `bytes` unless that is NULL. NULL after an error.
const struct elf_reloc *section_relocs(const struct env *env, const struct section_table *table,
                                       uint32_t section_id, const uint8_t *bytes,
                                       elf_reloc_vec *scratch);

// The relocations of a loaded section by offset: its own if they are in order, else in the arena.
const struct elf_reloc *section_sorted_relocs(const struct env *env, const struct section *section);

// Reports a relocation whose type is unknown, or whose symbol or field is out of bounds.
void section_report_bad_reloc(const struct env *env, const struct section_table *table,
                              uint32_t section_id, const struct elf_reloc *reloc);
