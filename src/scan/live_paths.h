// Why each live section is live, for --why-live.
#pragma once

#include <stdint.h>

enum live_cause {
  LIVE_NOT,
  // Roots.
  LIVE_BY_SECTION, // A KEEP, a flag or its type.
  LIVE_BY_SYMBOL,  // `detail` is the id of a root symbol.
  // These have a `parent_id`.
  LIVE_BY_RELOC,         // `detail` is the number of a relocation of the parent.
  LIVE_BY_ASSIGNMENT,    // The same, and it names a symbol that a script computes from this.
  LIVE_BY_BOUNDS,        // The same, and it names __start_NAME or __stop_NAME.
  LIVE_BY_UNWINDING,     // The parent's record in .eh_frame refers to it.
  LIVE_BY_GROUP_OR_LINK, // Its SHF_LINK_ORDER names the parent, or the two share a section group.
};

struct live_step {
  enum live_cause cause;
  uint32_t parent_id, detail;
};
