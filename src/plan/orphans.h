// Where orphans go: output sections that no script describes. As in GNU ld, each follows the most
// similar section of the script, its "host".
#pragma once

#include "plan/match.h"

// What an output section turned out to hold.
struct output_summary {
  uint32_t type; // SHT_NULL unless it has that from its members.
  uint32_t traits;
  bool has_contents;  // Live members, data statements, or one of GNU ld's placeholders.
  bool has_bytes;     // Not all of them are empty.
  uint32_t first_id;  // Its first member, or SECTION_NONE.
  bool is_first_kept; // That member is under KEEP.
  uint64_t arrival;   // Orphans are placed in the order of this, and then of their ids.
};

struct orphan_home {
  uint32_t host_id;    // The script's section that it follows and shares regions with, or 0.
  uint32_t marked_id;  // The section whose start a symbol right after the orphan marks, or 0.
  bool is_unlike_host; // It follows the host only to avoid coming first; it picks its own region.
};

// The plan's steps with the orphans among them. `summaries` and `homes` are by output id.
step_vec orphans_place(const struct env *env, const struct plan *plan,
                       const struct symbol_table *symbols, const struct output_summary *summaries,
                       struct orphan_home *homes);
