// The lines of GNU ld's map for input sections, their symbols, and the thunks and gaps between
// them.
#pragma once

#include "report/listing.h"

// The symbols that the map shows, by the section that holds them.
struct section_symbols {
  keyed_id_vec globals;    // Symbol ids: by section id, which is the key, and then by offset.
  uint32_t *first_globals; // By section id: an index into `globals`.
  keyed_id_vec thunks;     // Indices into `added`: by the island's host, and then by address.
  const added_symbol_vec *added;
};

struct section_symbols members_index_symbols(const struct listing *listing,
                                             const struct tables *tables);
void members_free_symbols(struct section_symbols *symbols);

// The pattern in force in an output section.
struct listed_fill {
  const struct fill *syntax; // NULL if there is none.
  uint32_t value;            // What it came to, if it is computed.
};

// Each ends the line. The second prints nothing for an empty gap.
void members_print_pattern(FILE *stream, struct listed_fill fill);
void members_print_gap(const struct listing *listing, struct listed_fill fill, uint64_t addr,
                       uint64_t size);

// All that one rule has gathered.
void members_print(const struct listing *listing, const struct section_symbols *symbols,
                   const struct placed_step *rule, struct listed_fill fill);
