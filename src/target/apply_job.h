// One section's relocations, with all that a target needs to apply them.
#pragma once

#include "elf/records.h"
#include "target/offset_map.h"
#include "target/reloc.h"

// Addresses that are the same for the whole output.
struct apply_bases {
  uint64_t got_addr;                              // _GLOBAL_OFFSET_TABLE_
  uint64_t small_data_addr, small_constants_addr; // The bases of struct small_data_abi.
  uint64_t target_base_addr;    // For TARGET_BASE: that of the target's `base_symbol`.
  uint64_t thread_pointer_addr; // A variable's address less this is its offset from that pointer.
  uint64_t tls_block_addr;      // Its address less this is the offset for __tls_get_addr.
  const struct elf_segment *segments;
  size_t segment_count;
  uint32_t features;      // The output's feature_bits.
  uint32_t link_findings; // What `survey_section` returned for all sections, ORed.
  struct elf_format format;
  bool is_pic;
  bool relaxes, relaxes_small_data, makes_gnu_image;
  bool writes_dynamic_values; // Whether ACTION_RELATIVE stores anything.
};

// How an entry of the value table is used in a section that was not scanned.
enum value_kind {
  VALUE_PLAIN,
  VALUE_PIECEWISE, // See ACTION_PIECEWISE.
  VALUE_DEAD,      // Its section was removed: store the job's tombstone, without the addend.
};

// The symbols of one input file, by their index there.
struct value_table {
  const uint64_t *values;               // Of a piecewise symbol, its offset in the input section.
  const uint8_t *kinds;                 // Readable for 3 bytes past the end, for vector gathers.
  const struct offset_map *const *maps; // Set only for piecewise symbols.
  const uint64_t *section_addrs;
  const struct elf_symbol *symbols;
  uint32_t count;
};

enum apply_fault {
  FAULT_OUT_OF_RANGE, // Of the row's range.
  FAULT_MISALIGNED,
  FAULT_INSTRUCTION, // The relocation does not fit the instruction at the place.
  FAULT_UNPAIRED,    // The other relocation of its pair is missing.
  FAULT_NO_ROOM,     // The value does not fit the room that the assembler or the paired relocation
                     // left.
  FAULT_UNKNOWN_TYPE,
  FAULT_NOT_ALLOCATED, // The type makes no sense in a section that is not loaded.
  FAULT_DAMAGED,       // The offset or the symbol index is out of bounds.
};

struct apply_job {
  uint8_t *bytes; // The section in the output, its contents already copied.
  uint64_t addr, size;
  const struct elf_reloc *relocs;
  const struct elf_reloc *input_relocs; // What they were before the code shrank; else NULL.
  // One per relocation, whose type, symbol and field the scan has checked. NULL in a section that
  // is not loaded, and then nothing has been checked.
  const uint8_t *actions;
  size_t reloc_count;
  struct elf_reloc *kept_relocs; // A copy that the output keeps, or NULL: see restate.h.
  uint64_t tombstone;
  struct value_table table;
  struct apply_bases bases;
  uint64_t file_table_addr; // Of this file's section with the target's `file_table_name`, or zero.

  // Calls back into the core, for the few relocations that need more than the table.
  // What ACTION_PLT to ACTION_GOT_TLS_DESC use in place of the symbol's value.
  uint64_t (*subject_value)(const struct apply_job *job, const struct elf_reloc *reloc,
                            enum reloc_action action);
  // STT_FUNC and the like, of the definition that the relocation's symbol resolved to.
  uint8_t (*symbol_type)(const struct apply_job *job, const struct elf_reloc *reloc);
  // Whether any relocation has given the symbol a slot for ACTION_GOT or ACTION_GOT_TP_OFFSET.
  bool (*has_slot)(const struct apply_job *job, const struct elf_reloc *reloc,
                   enum reloc_action action);
  // For BASE_SECTION.
  uint64_t (*symbol_section_addr)(const struct apply_job *job, const struct elf_reloc *reloc);
  // If the relocation refers to a word of the file's own table that will hold an address within the
  // output, that word's relocation. Else NULL.
  const struct elf_reloc *(*file_table_entry)(const struct apply_job *job,
                                              const struct elf_reloc *reloc);
  // The name of that output section, or NULL if the symbol is in none.
  const char *(*symbol_section_name)(const struct apply_job *job, const struct elf_reloc *reloc);
  void (*report)(const struct apply_job *job, const struct elf_reloc *reloc, enum apply_fault fault,
                 uint64_t value);
  const void *context;
};

// Does what a relocation of `type` at `offset` would do with `subject`, its addend included. A
// fault is blamed on `reloc`.
typedef void reloc_store(const struct apply_job *job, const struct elf_reloc *reloc, uint32_t type,
                         uint64_t offset, uint64_t subject);

// S + A for a piecewise symbol.
static inline uint64_t value_table_piece_addr(const struct value_table *table,
                                              const struct elf_reloc *reloc) {
  return offset_map_addr(table->maps[reloc->symbol_index], table->section_addrs,
                         table->values[reloc->symbol_index] + (uint64_t)reloc->addend);
}

// S + A for any symbol that is not VALUE_DEAD.
static inline uint64_t value_table_addr(const struct value_table *table,
                                        const struct elf_reloc *reloc) {
  if (table->kinds[reloc->symbol_index] == VALUE_PIECEWISE)
    return value_table_piece_addr(table, reloc);
  return table->values[reloc->symbol_index] + (uint64_t)reloc->addend;
}

// S + A for a relocation of a loaded section.
static inline uint64_t apply_symbol_plus_addend(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (job->actions[index] & ACTION_PIECEWISE)
    return value_table_piece_addr(&job->table, reloc);
  return job->table.values[reloc->symbol_index] + (uint64_t)reloc->addend;
}
