// For each symbol of each object, one word that tells the scan all it needs: the symbol's class,
// and the node of the reference graph that it keeps alive. With it the scan's inner loop makes a
// single load, from the file's own small table, and never asks whether a symbol is global.
//
// A node is a section id or, above those, a pair of __start_ and __stop_ symbols.
#pragma once

#include "model/symbol.h"
#include "scan/reloc_plan.h"
#include "target/target.h"

enum { REFERENT_CLASS_BITS = 5 };

_Static_assert(CLASS_COUNT <= 1 << REFERENT_CLASS_BITS, "the class fits");
_Static_assert(2 * SECTION_COUNT_LIMIT <= 1 << (32 - REFERENT_CLASS_BITS), "the node fits");

static inline enum symbol_class referent_class(uint32_t referent) {
  return referent % (1U << REFERENT_CLASS_BITS);
}

static inline uint32_t referent_node(uint32_t referent) {
  return referent >> REFERENT_CLASS_BITS;
}

static inline uint32_t referent_make(uint32_t node, enum symbol_class class) {
  return node << REFERENT_CLASS_BITS | class;
}

struct referents {
  const struct env *env;
  const struct symbol_table *symbols;
  const uint32_t *output_ids; // 0 for a section that the script discards.
  uint32_t *globals;          // By symbol id.
  bool has_exported_ifuncs, has_high_absolutes;
};

struct referents referents_of_globals(const struct env *env, const struct symbol_table *symbols,
                                      const uint32_t *output_ids);

// Fills `out`, by ELF's symbol number. Reports damage. May run concurrently.
void referents_of_file(const struct referents *referents, uint32_t file_id, uint32_t *out);

// The class of an undefined symbol, if being undefined is no error.
enum symbol_class referents_class_if_tolerated(const struct symbol *symbol);

// Whether a variable in `section` may lack the alignment that code needs to bypass the GOT. The
// linker's own sections are aligned enough.
static inline bool referents_may_be_odd(const struct target *target, const struct section *section,
                                        const struct symbol *symbol) {
  unsigned align_log2 = target->got.bypass_align_log2;
  return (symbol->value & ((1U << align_log2) - 1)) ||
         (section->align_log2 < align_log2 && symbol->section_id >= SYNTHETIC_COUNT);
}
