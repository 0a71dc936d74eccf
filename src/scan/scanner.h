// The scan's working state. scan.c drives the scan, roots.c says where marking starts,
// scan_actions.c records what relocations need, and scan_errors.c and undefined.c report errors.
#pragma once

#include "options/options.h"
#include "scan/live_set.h"
#include "scan/referents.h"
#include "scan/scan.h"
#include "target/target.h"

// The planner's answers for one relocation type, by symbol class.
struct type_plan {
  uint8_t actions[CLASS_COUNT];
  uint8_t field_size;
  bool is_known;
  bool counts_from_got; // So _GLOBAL_OFFSET_TABLE_ must exist, even if nothing names it.
};

// What one worker has come across.
struct scan_findings {
  VEC(struct reloc_site) undefined;
  VEC(struct local_need) local_needs;
  VEC(struct reloc_site) offset_slots;
  VEC(struct reloc_site) untyped; // They need an address for an import that may be data or code.
  id_vec identifier_sections;     // Sections that __start_NAME and __stop_NAME could bound.
  uint64_t first_text_reloc;      // Section id << 32 | relocation number, inverted; 0 for none.
  uint8_t padding[CACHE_LINE_SIZE];
};

// Whether an input section counts as writable, given its output section.
enum output_access {
  ACCESS_AS_INPUT,
  ACCESS_WRITABLE,  // A writable input section is a root, so the output will be writable.
  ACCESS_READ_ONLY, // The script says READONLY.
};

// An object's table that is scanned a word at a time: see file_tables.c.
struct divided_table {
  uint32_t section_id; // Zero if the object has none.
  uint8_t *is_used;    // By relocation. The task that claims one scans it.
};

struct scanner {
  const struct env *env;
  const struct section_table *sections;
  const struct symbol_table *symbols;
  const struct matches *matches;

  struct scan *result;
  uint8_t **actions;        // The result's.
  struct eh_frames *frames; // Likewise.

  uint64_t loaded_size; // Of the input, without the sections of the large code model.
  struct link_traits traits;
  const struct type_plan *plans[2]; // For read-only and for writable sections, by type.
  uint8_t *output_access;           // By output id: enum output_access.
  struct referents referents;
  uint32_t **file_referents;            // By file id.
  uint8_t **is_cie_scanned;             // By file id, then by record: see `records_before`.
  struct divided_table *divided_tables; // By file id. NULL if the link divides none.
  struct live_set live;
  uint32_t first_feed_node;
  VEC(id_vec) bounded; // By node less the section count: what a symbol such as __start_X keeps.
  struct scan_findings *findings; // By worker.
};

static inline bool scanner_is_writable(const struct scanner *scanner, uint32_t section_id) {
  uint8_t access = scanner->output_access[scanner->matches->output_ids[section_id]];
  return access == ACCESS_AS_INPUT ? scanner->sections->items[section_id].flags & SHF_WRITE
                                   : access == ACCESS_WRITABLE;
}

static inline bool scanner_is_divided(const struct scanner *scanner, uint32_t section_id) {
  return scanner->divided_tables &&
         scanner->divided_tables[scanner->sections->items[section_id].file_id].section_id ==
             section_id;
}

// scan.c
// Plans relocations `begin` to `end` of a section, and marks what they refer to.
void scanner_scan_relocs(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                         uint32_t end, unsigned worker);

// file_tables.c
// After the object's survey. Leaves the table whole unless its words are independent.
void scanner_divide_file_table(const struct scanner *scanner, uint32_t table_id);
// Scans the words that those relocations, which have been planned, refer to.
void scanner_claim_table_words(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                               uint32_t end, unsigned worker);

// roots.c
void scanner_find_bounded_sections(struct scanner *scanner);
// Gives each assigned symbol a node in `bounded`, which leads to those that it is computed from.
void scanner_link_feeds(struct scanner *scanner);
bool scanner_is_root_section(const struct scanner *scanner, uint32_t section_id);
void scanner_mark_root_symbols(struct scanner *scanner);
id_vec scanner_list_root_symbols(const struct scanner *scanner);
// The matches' `unloaded_roots`, and the discarded sections that their relocations lead to.
id_vec scanner_list_unloaded_roots(const struct scanner *scanner);
// For a section whose relocations are not scanned: the nodes that they refer to.
id_vec scanner_list_referents(const struct scanner *scanner, uint32_t section_id);
void scanner_mark_referents(const struct scanner *scanner, uint32_t section_id, unsigned worker);

// live_paths.c
const struct live_step *scanner_find_paths(const struct scanner *scanner);

// scan_actions.c
// Records what relocations `begin` to `end` of a section need, and settles their actions.
void scanner_record_needs(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                          uint32_t end, unsigned worker);
void scanner_check_untyped(const struct scanner *scanner);
void scanner_settle_weak_pointers(const struct scanner *scanner);

// usage.c. The relocations' referents are kept by `keeper_id`, and must not have been marked yet.
void scanner_note_usage(const struct scanner *scanner, uint32_t keeper_id, uint32_t section_id,
                        uint32_t begin, uint32_t end);
bool scanner_note_keeper(const struct scanner *scanner, uint32_t node, struct keeper keeper);
void scanner_note_trait(const struct scanner *scanner, uint32_t section_id, enum usage_trait trait);

// spread.c
bool spread_is_wide(const struct plan *plan);

// undefined.c
void scanner_report_undefined(const struct scanner *scanner);

// scan_errors.c
void scanner_report_reloc(const struct scanner *scanner, struct reloc_site site,
                          enum reloc_action error);
void scanner_report_findings(const struct scanner *scanner);

static inline void scanner_need_got_base(const struct scanner *scanner, uint32_t section_id) {
  if (!relaxed_load(&scanner->result->needs_got_base))
    relaxed_store(&scanner->result->needs_got_base, true);
  scanner_note_trait(scanner, section_id, USAGE_GOT_BASE);
}

static inline uint32_t scanner_symbol_at(const struct scanner *scanner, struct reloc_site site) {
  return symbol_id_in_file(scanner->symbols, scanner->sections->items[site.section_id].file_id,
                           reloc_at(scanner->sections, site)->symbol_index);
}
