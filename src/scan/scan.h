// The first of the two walks over the relocations; the second applies them. Marking a section live
// and planning its relocations are one step, so the relocations of dead code are never read.
#pragma once

#include "plan/match.h"
#include "scan/live_paths.h"
#include "scan/usage.h"
#include "target/reloc.h"
#include "unwind/eh_frame.h"

// What live code needs the linker to make for a symbol.
enum symbol_need {
  NEED_GOT = 1 << 0,
  NEED_GOT_TLS_INDEX = 1 << 1,
  NEED_GOT_TP_OFFSET = 1 << 2,
  NEED_GOT_DTP_OFFSET = 1 << 3,
  NEED_GOT_TLS_DESC = 1 << 4,
  NEED_PLT = 1 << 5,
  NEED_CANONICAL_PLT = 1 << 6, // Its address is taken, and is to be that of its PLT entry.
  NEED_COPY = 1 << 7,
  NEED_DYNAMIC_SYMBOL = 1 << 8,
  NEED_NULL_ADDRESS = 1 << 9, // See ACTION_NULL_ADDRESS.
  NEED_SIGNED_GOT = 1 << 10,
  NEED_SIGNED_TLS_DESC = 1 << 11,
  NEED_ANY_SLOT = NEED_SIGNED_GOT | NEED_SIGNED_TLS_DESC | NEED_GOT | NEED_GOT_TP_OFFSET |
                  NEED_GOT_DTP_OFFSET | NEED_GOT_TLS_INDEX | NEED_GOT_TLS_DESC,
};

// A relocation of a loaded section.
struct reloc_site {
  uint32_t section_id, reloc_number;
};

static inline const struct elf_reloc *reloc_at(const struct section_table *sections,
                                               struct reloc_site site) {
  return &sections->items[site.section_id].relocs[site.reloc_number];
}

struct local_need {
  uint32_t file_id, symbol_index;
  uint16_t needs; // enum symbol_need
};

struct scan {
  const uint64_t *live_bits; // By section id. NULL if damage stopped the scan before it began.

  // By section id.
  const uint8_t *const *actions; // One per relocation of a loaded section.
  const uint8_t *has_dynamic_relocs;
  const uint8_t
      *has_far_referents; // It refers to an address that may be anywhere, or wants thunks.
  const struct live_step *live_steps; // NULL without --why-live.
  const struct eh_frames *frames;
  // Lists of the SHF_LINK_ORDER sections, live or not, whose sh_link names each section.
  const uint32_t *first_link_order, *next_link_order;
  const uint32_t *group_rings; // See groups_tie(). NULL without --gc-sections.
  struct usage usage;
  const uint32_t *object_findings; // By file id: see the target's `survey_section`.
  uint32_t link_findings;          // Those of all objects, ORed.

  // What needs.h starts from. The order of the lists depends on timing.
  const uint16_t *global_needs; // By symbol id: enum symbol_need.
  VEC(struct local_need) local_needs;
  VEC(struct reloc_site) offset_slots; // They want a GOT slot for a symbol plus an addend.
  bool has_exported_ifuncs;

  bool needs_tls_module, needs_got_base, has_text_relocs, has_signed_pointers, has_small_slots;
  bool has_local_exec_relocs; // Dynamic TP-relative ones, which need static TLS.
  bool has_high_absolutes;    // An input has a global absolute symbol that 31 bits cannot hold.
  bool is_compact; // The loaded inputs are far too small to keep GOT loads from being relaxed.
  bool is_sound;   // It ran to its end, and found no fault but undefined symbols.
};

// Reports undefined symbols and the relocations that cannot work.
const struct scan *scan_sections(const struct env *env, const struct symbol_table *symbols,
                                 const struct matches *matches);

// Reports "a.o:(.text+0x1a): relocation R_X against symbol 'f' `problem`". May run concurrently.
void reloc_site_report(const struct env *env, const struct symbol_table *symbols, bool is_error,
                       struct reloc_site site, const char *problem);

// Whether the loader may tag global variables (Memtag ABI Extension to ELF). Only an address from
// the GOT has the tag, so GOT loads must not be relaxed.
bool scan_may_tag_variables(const struct env *env, const struct section_table *sections);

// The needs that an action gives its symbol, unless that is an IFUNC.
uint16_t scan_needs_of(enum reloc_action action);
