// Where everything went. The layout fills this in; the tables and the writer read it.
#pragma once

#include "model/shares.h"
#include "model/symbol.h"
#include "target/target.h"

struct output_section {
  const char *name;
  uint32_t type;
  uint64_t flags;
  uint64_t addr, load_addr, file_offset, size;
  uint64_t alignment, entry_size;
  uint64_t subalignment;   // What SUBALIGN gives to its members, or 0.
  uint64_t spare_size;     // Room after it, which --incremental leaves for it to grow into.
  bool has_debug_shares;   // It is made of unloaded shares, which a relink may leave as they are.
  bool is_separate;        // It goes to the debug file: see output/debug_file.h.
  uint32_t index;          // ELF's number; 0 if it is left out of the file.
  const uint32_t *members; // Live input sections, in address order.
  uint32_t member_count;
};

// Whether the target's no-ops fill the gaps for which a script gives no pattern.
static inline bool output_pads_with_no_ops(const struct target *target,
                                           const struct output_section *output) {
  return (output->flags & SHF_EXECINSTR) && output->type != SHT_NOBITS &&
         target->sections.fill_code && !target->sections.has_zero_gaps;
}

// The value of a symbol that the layout assigns.
struct assigned_value {
  uint64_t value;     // An address, not an offset.
  uint32_t output_id; // 0 if it is absolute; else a section that is in the file.
};

struct placement {
  const struct output_section *outputs; // By output id, as the plan numbers them. Entry 0 is empty.
  uint32_t output_count;
  id_vec file_order; // The ids of those in the file: item n has index n + 1.

  // By section id. A dead section has output id 0 and address 0, unless ICF has folded it. In a
  // section that is not loaded, an address is an offset, unless a script says otherwise.
  const uint32_t *output_ids;
  const uint64_t *addrs;
  const uint32_t *code_padding; // Bytes before the section that the target's no-ops must fill.

  const struct assigned_value *assigned;
  const struct share *const *shares; // Lists, by file id. NULL unless the policy leaves room.

  VEC(struct elf_segment) segments;
  struct elf_segment tls; // Zeroed if there is none.
  uint64_t end_offset;    // In the file, after the headers and the last section's contents.
};

static inline const struct output_section *placement_output(const struct placement *placement,
                                                            uint32_t section_id) {
  return &placement->outputs[placement->output_ids[section_id]];
}

static inline uint64_t placement_file_offset(const struct placement *placement,
                                             uint32_t section_id) {
  const struct output_section *output = placement_output(placement, section_id);
  return output->file_offset + (placement->addrs[section_id] - output->addr);
}

// Sorts chunks by address, and an empty one before that with which it shares its address.
static inline uint64_t placement_order_key(const struct placement *placement,
                                           const struct chunks *chunks, uint32_t section_id) {
  return 2 * placement->addrs[section_id] + (chunks->sizes[section_id] != 0);
}

// Where the first thunk in the island after a chunk can start.
static inline uint64_t placement_tail_addr(const struct placement *placement,
                                           const struct chunks *chunks, uint32_t section_id) {
  uint64_t alignment = chunks->tail_alignment;
  if (alignment && placement_output(placement, section_id)->subalignment)
    alignment = placement_output(placement, section_id)->subalignment;
  return align_up(placement->addrs[section_id] + chunks->sizes[section_id],
                  max_u64(alignment, THUNK_ALIGNMENT));
}

// The address of a byte of an input section.
static inline uint64_t placement_addr(const struct placement *placement,
                                      const struct chunks *chunks, uint32_t section_id,
                                      uint64_t offset) {
  const struct offset_map *map = chunks->maps[section_id];
  return LIKELY(!map) ? placement->addrs[section_id] + offset
                      : offset_map_addr(map, placement->addrs, offset);
}

// The output section of a definition; 0 if it is absolute.
static inline uint32_t placement_symbol_output_id(const struct placement *placement,
                                                  const struct symbol *symbol) {
  return symbol->kind >= SYMBOL_ASSIGNED ? placement->assigned[symbol->assigned_index].output_id
                                         : placement->output_ids[symbol->section_id];
}

// Where a symbol is defined; 0 if it is not defined here. This knows nothing of the copies and
// PLT entries that stand for symbols.
static inline uint64_t placement_symbol_addr(const struct placement *placement,
                                             const struct chunks *chunks,
                                             const struct symbol *symbol) {
  if (LIKELY(symbol->kind == SYMBOL_IN_SECTION))
    return placement_addr(placement, chunks, symbol->section_id, symbol->value);
  if (symbol->kind >= SYMBOL_ASSIGNED)
    return placement->assigned[symbol->assigned_index].value;
  return symbol->kind == SYMBOL_ABSOLUTE ? symbol->value : 0;
}
