// The first of the two walks over the relocations. Marking a section live and planning its
// relocations are one step, so those of dead code are never read.
#pragma once

#include "plan/match.h"
#include "sections/eh_frame.h"
#include "sections/live_paths.h"

// What live code needs the linker to make for a symbol.
enum symbol_need {
  NEED_GOT = 1 << 0,
  NEED_GOT_TP_OFFSET = 1 << 1,
  NEED_GOT_DTP_OFFSET = 1 << 2,
  NEED_GOT_TLS_INDEX = 1 << 3,
  NEED_GOT_TLS_DESC = 1 << 4,
  NEED_PLT = 1 << 5,
  NEED_CANONICAL_PLT = 1 << 6, // Its address is taken, and is to be that of its PLT entry.
  NEED_COPY = 1 << 7,
  NEED_DYNAMIC_SYMBOL = 1 << 8,
  NEED_NULL_ADDRESS = 1 << 9, // See ACTION_NULL_ADDRESS.
  NEED_ANY_SLOT =
      NEED_GOT | NEED_GOT_TP_OFFSET | NEED_GOT_DTP_OFFSET | NEED_GOT_TLS_INDEX | NEED_GOT_TLS_DESC,
};

// A GOT slot for a symbol plus an offset, on a target that has `puts_addend_in_slot`.
struct offset_slot {
  uint64_t symbol_key; // symbol_order_key()
  int64_t addend;
  uint32_t symbol_id;
  uint32_t need; // One of NEED_ANY_SLOT.
};

// The order of the scan's `offset_slots`, for qsort() and bsearch().
int scan_compare_offset_slots(const void *a, const void *b);

struct scan {
  // By section id.
  uint8_t **actions; // One per relocation of a loaded section.
  uint8_t *has_dynamic_relocs;
  uint8_t
      *has_far_referents; // It refers to an address that may be anywhere, as an absolute one is.

  uint16_t *needs; // By symbol id.
  // By file id, then by ELF's number: the id given to a local symbol that needs something. NULL
  // for a file with none.
  uint32_t **local_ids;
  // By symbol id, or NULL: the local IFUNC whose PLT entry is exported in that symbol's place.
  uint32_t *export_stand_ins;
  VEC(struct offset_slot) offset_slots; // Sorted, and each is there once.
  struct eh_frames *frames;
  bool needs_tls_module, needs_got_base, has_text_relocs;
  bool has_local_exec_relocs; // Dynamic ones, which need static TLS as initial exec does.
  bool is_sound;              // It ran to its end, and found no fault but undefined symbols.
  const struct live_step *live_steps; // By section id. NULL without --why-live.
};

// Makes input sections live in `extents`, and adds local symbols to `symbols`. Reports undefined
// symbols and the relocations that cannot work.
const struct scan *scan_sections(const struct env *env, struct section_table *sections,
                                 struct symbol_table *symbols, const struct matches *matches,
                                 struct extents *extents);

// Whether the loader may give variables tags, which reach their addresses only through the GOT.
bool scan_may_tag_variables(const struct env *env, const struct section_table *sections);

// The symbol whose PLT entry .dynsym gives as the address of this one, or SYMBOL_NONE.
static inline uint32_t scan_exported_plt_entry(const struct scan *scan, uint32_t symbol_id) {
  if (scan->needs[symbol_id] & NEED_CANONICAL_PLT)
    return symbol_id;
  return scan->export_stand_ins ? scan->export_stand_ins[symbol_id] : SYMBOL_NONE;
}

// SYMBOL_NONE for a local symbol that needs nothing.
static inline uint32_t scan_symbol_id(const struct scan *scan, const struct symbol_table *symbols,
                                      uint32_t file_id, uint32_t symbol_index) {
  uint32_t first_global = symbols->sections->inputs.items[file_id]->first_global;
  if (symbol_index >= first_global)
    return symbols->global_ids[file_id][symbol_index - first_global];
  return scan->local_ids[file_id] ? scan->local_ids[file_id][symbol_index] : SYMBOL_NONE;
}
