// The input relocations that -r and --emit-relocs copy to the output, and the symbols that they
// and the section groups name, which the symbol table must then list.
#pragma once

#include "sections/scan.h"
#include "sections/sframe_merge.h"

struct kept_relocs {
  uint32_t *counts;        // By section id.
  uint8_t *is_global_used; // By symbol id.
  uint8_t **is_local_used; // By file id, then by ELF's number.
};

// Once it is known what is live. Checks the relocations that the scan did not, and reports damage.
const struct kept_relocs *kept_relocs_survey(const struct env *env,
                                             const struct symbol_table *symbols,
                                             const struct scan *scan,
                                             const sframe_table_vec *sframe_tables,
                                             const struct extents *extents);
