// Where the output sections that no script mentions go: after the most similar one, as in GNU ld.
#pragma once

#include "plan/match.h"

// What an output section turned out to hold.
struct output_summary {
  uint32_t type; // SHT_NULL unless it has that from its members.
  uint32_t traits;
  bool has_contents; // Live members, or data statements.
};

// The plan's steps with the orphans among them. `summaries` is by output id, and so is `hosts`,
// which gets the section whose memory regions each orphan shares.
step_vec orphans_place(const struct env *env, const struct plan *plan,
                       const struct output_summary *summaries, uint32_t *hosts);
