// The orders that options and profiles ask for among the input sections that one script rule
// gathers. Sections are sorted by rank, lowest first. Ranks and `output_ids` are by section id.
#pragma once

#include "base/sort.h"
#include "model/chunks.h"
#include "model/symbol.h"

// The rank of a section that nothing orders. Only those that are sorted for compression follow.
#define RANK_NONE (UINT32_C(1) << 31)

// Each may be NULL. Ordering files may be pipes, so they are read once for all trial layouts.
struct section_ranks {
  const uint32_t *by_symbol, *by_name, *by_reach;
};

// Puts the linker's GOT first, then the objects' own tables that the target's `short_reach_finding`
// marks, then the other tables. `findings` is by file id. NULL if no object has that finding.
const uint32_t *reach_order_ranks(const struct env *env, const struct section_table *sections,
                                  const uint32_t *findings);

// The live sections that the call graph profiles name, in a good order.
id_vec call_graph_order(const struct env *env, const struct symbol_table *symbols,
                        const struct chunks *chunks, const uint32_t *output_ids);

// The live sections that the traces of --irpgo-profile name, in an order that starts quickly.
id_vec startup_order(const struct env *env, const struct symbol_table *symbols,
                     const struct chunks *chunks);

// The sections with RANK_NONE that --bp-compression-sort moves, with alike ones together.
id_vec compression_order(const struct env *env, const struct chunks *chunks,
                         const uint32_t *output_ids, const uint32_t *ranks);

// For bisection_order(): links each of `ids`, by its index there, to the runs of bytes that it has.
void compression_order_add_links(const struct env *env, const struct section_table *sections,
                                 const id_vec *ids, keyed_id_vec *links);

// Whether balanced partitioning may move a section.
bool order_is_ordinary(const struct section *section);

// From --symbol-ordering-file and the three orders above. NULL if none has anything to say.
const uint32_t *symbol_order_ranks(const struct env *env, const struct symbol_table *symbols,
                                   const struct chunks *chunks, const uint32_t *output_ids);

// Zero for a section that --section-ordering-file does not list. NULL without that option.
const uint32_t *name_order_ranks(const struct env *env, const struct chunks *chunks);

// For each --shuffle-sections or --reverse-sections in turn, permutes the members that it matches.
void shuffled_order_apply(const struct env *env, const struct section_table *sections,
                          uint32_t *members, uint32_t count);

// Whether the members are debug information that passes 4 GiB.
bool dwarf_order_is_needed(const struct chunks *chunks, const uint32_t *members, uint32_t count);

// 1 for the sections of an object with 64-bit DWARF, else 0.
const uint32_t *dwarf_order_ranks(const struct env *env, const struct section_table *sections);
