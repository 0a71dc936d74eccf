// The linker's own sections, which target/synthetic.def lists, and the symbols that point at them.
#pragma once

#include "model/chunks.h"
#include "model/gateways.h"
#include "model/output_buffer.h"
#include "model/symbol.h"

struct tables;

// The code behind one synthetic section, or behind a few that are made together.
struct synthetic_owner {
  // The section's size; zero leaves it out. Asked before the layout exists, when
  // `tables->image.placement` is NULL, and again in each round of the layout. By then it is too
  // late for a section to join the output.
  uint64_t (*measure)(const struct tables *tables, enum synthetic_id id);
  // Optional. Unless zero, the result replaces the alignment in synthetic.def.
  uint64_t (*alignment)(const struct tables *tables, enum synthetic_id id);
  bool (*is_kept_empty)(const struct tables *tables); // Optional.
  // Fills in one section, which is zero at `out`, concurrently with other writers. Optional.
  void (*write)(const struct tables *tables, enum synthetic_id id, uint8_t *out);
  // Instead of `write`, for sections that are filled in together: writes all that `buffer` has.
  void (*write_all)(const struct tables *tables, const struct output_buffer *buffer);
  bool reads_all_inputs; // So it writes first, before the inputs begin to be unmapped.
};

#define SYNTHETIC(id, owner, ...)                                                                  \
  extern const struct synthetic_owner owner##_owner; // NOLINT(readability-redundant-declaration)
#include "target/synthetic.def"

const struct synthetic_owner *synthetic_owner_of(enum synthetic_id id);

// Fills in the headers at the start of the section table, so that rules can match them.
void synthetic_declare_sections(const struct env *env, struct section_table *sections,
                                const struct gateways *gateways);

// Provides _GLOBAL_OFFSET_TABLE_, _DYNAMIC, __GNU_EH_FRAME_HDR and the target's routines.
void synthetic_define_symbols(const struct env *env, struct symbol_table *symbols);
void routines_define_symbols(const struct env *env, struct symbol_table *symbols);

// Gives each section's chunk the size that its owner measures. Returns whether any has changed.
bool synthetic_size_chunks(const struct tables *tables, struct chunks *chunks);
