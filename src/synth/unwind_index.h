// Makes one table, such as .ARM.exidx, of the pieces of target/unwind_index.h. The layout sorts
// them; this drops repeated entries, and keeps an entry from covering code that it is not for.
#pragma once

#include "synth/image.h"

// What becomes of one piece.
struct unwind_edit {
  uint32_t rule_before; // That of the table's entry before the piece. Zero if none can repeat it.
  // A piece may gain a stop: a last entry, which says that what follows this section of code cannot
  // be unwound.
  uint32_t stop_code_id;
  bool has_sibling; // An earlier piece describes the same code.
  bool is_planned;  // Otherwise the piece is copied as it is.
};

struct unwind_index {
  struct unwind_edit *edits; // By the piece's id. NULL if there is no table to make.
  uint32_t *piece_ids;       // By the id of a section of code.
  bool merges;               // Whether every repeated entry goes.
};

// Resizes the pieces. It needs the order of the code, but no addresses.
struct unwind_index unwind_index_plan(const struct env *env, const struct image *image,
                                      struct chunks *chunks);

// In GNU ld's image an entry runs on from one output section into the next, so there the addresses
// matter too. Returns whether any piece changed its size.
bool unwind_index_refit(const struct env *env, const struct image *image,
                        struct unwind_index *index, struct chunks *chunks);

// Copies the entries that a piece keeps to `bytes`, and adds its stop. `relocs` and `actions` are
// copies of the piece's, which are made to fit.
void unwind_index_copy(const struct env *env, const struct image *image,
                       const struct unwind_index *index, uint32_t piece_id, uint8_t *bytes,
                       struct elf_reloc *relocs, uint8_t *actions);
