// The layout engine: from a plan and the sizes of sections to addresses, offsets and segments.
#pragma once

#include "model/output_buffer.h"
#include "model/placement.h"
#include "plan/match.h"

struct layout;

// Gathers and sorts the live members of each output section, and settles which output sections
// are in the file. Sizes may change afterwards, but what is live only with layout_rearrange().
struct layout *layout_create(const struct env *env, const struct matches *matches,
                             const struct symbol_table *symbols, const struct chunks *chunks,
                             const uint32_t *object_findings);

// Whether sections that do not fit their memory region may move to another.
bool layout_may_spill(const struct env *env, const struct plan *plan);

// For a step of the refit that has changed the plan, the matches or which chunks there are: starts
// afresh, in place, without repeating any warning. There are no addresses until the next round.
void layout_rearrange(struct layout *layout);

// Valid from layout_create() on, but its addresses only after layout_settle().
const struct placement *layout_placement(const struct layout *layout);

// The format that an option or a script asks for instead of ELF, if any.
enum raw_format layout_raw_format(const struct layout *layout);

// Updates the sizes that depend on addresses. Returns whether any changed.
typedef bool layout_refit(void *context);

// Assigns addresses and calls `refit` until nothing changes, then makes the segments and checks
// the result. Reports errors. Returns false if sections have had to spill into other regions: the
// caller must then undo all that it has fitted to this layout, rearrange it, and call this again.
bool layout_settle(const struct env *env, struct layout *layout, layout_refit *refit,
                   void *context);

// For a step of the refit. Assigns addresses once more, and shows each input section to `visit`
// just before it is placed, which may resize it. Sections that the pass has not reached keep their
// offsets in their output sections. False if the addresses do not settle afterwards.
typedef void layout_visitor(void *context, uint32_t section_id);
bool layout_sweep(struct layout *layout, layout_visitor *visit, void *context);

// During that pass: the value that one of the plan's symbols was last given. It has a section only
// if the expression is relative to one.
struct assigned_value layout_swept_value(const struct layout *layout, size_t symbol_index);

// Whether the present addresses call for a PT_GNU_RELRO.
bool layout_has_relro(const struct layout *layout);

// Whether GNU ld would know the number of program headers before it has made them. It guesses only
// for SIZEOF_HEADERS: what PHDRS lists, or else that there are two PT_LOADs.
bool layout_foresees_headers(const struct layout *layout);

// Whether layout_settle() came as far as final addresses, even if it then found fault with them.
bool layout_has_addresses(const struct layout *layout);

// The room that an output section takes in the file, if compression or an index has changed it.
struct stored_size {
  uint64_t size;
  uint64_t alignment; // Zero for a section that is stored as it was laid out.
};

// The layout's last step: gives the sections that no PT_LOAD holds their places in the file, and
// completes the program headers. `stored` is by output id, or NULL. Reports errors.
void layout_place_unloaded(struct layout *layout, const struct stored_size *stored);

// Then, if there is a debug file: appends its sections to the `size` bytes that it has so far, and
// returns its new size. Their offsets count from `file_start` bytes before it.
uint64_t layout_place_separate(struct layout *layout, const struct stored_size *stored,
                               uint64_t file_start, uint64_t size);

// A larger file is taken for a slip in a script.
unsigned layout_file_size_limit_log2(const struct env *env);

// Writes all that lies between the chunks of each output section: padding, fill patterns and the
// script's data statements.
void layout_write(const struct layout *layout, const struct output_buffer *buffer);

// A step of the plan with its results, for the map and for placing thunks.
struct placed_step {
  struct step step;
  uint64_t addr, size;     // The location counter before the step, and how far the step moved it.
  uint64_t value;          // Of an assignment, a data statement or a computed fill.
  const uint32_t *members; // What a rule gathered, in address order.
  uint32_t member_count;
  bool is_idle; // A PROVIDE that was not wanted, or an output section that has no effect.
};

struct placed_steps {
  const struct placed_step *items;
  size_t count;
};

// The steps inside an output section; for id 0, those outside, with the orphans in their places.
struct placed_steps layout_steps(const struct layout *layout, uint32_t output_id);

struct placed_region {
  uint64_t origin, length;
  uint64_t next_addr;
};

// By region id, as the plan numbers them.
const struct placed_region *layout_region(const struct layout *layout, uint32_t region_id);
