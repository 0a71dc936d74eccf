// What the parts of the layout engine share. A pass runs the plan's steps once, reading whatever
// it has not reached yet from the pass before. Passes repeat until two agree, and only then does
// one report errors.
#pragma once

#include "layout/layout.h"
#include "options/options.h"
#include "order/order.h"
#include "plan/orphans.h"
#include "target/target.h"

// A sum over some input sections.
struct tally {
  uint32_t count;
  uint32_t any_traits, missing_traits; // What at least one has, and what at least one lacks.
  uint8_t align_log2;
  uint64_t size_bits; // The sizes, ORed.
};

// The live input sections that one rule gathers. They are placed one after another.
struct run {
  uint32_t *members;
  struct tally tally;
  // The members' addresses hold for this start and this forced alignment, if `is_placed`.
  bool is_placed;
  uint64_t start, end, forced_alignment;
  VEC(struct share) shares; // Empty if the run is dense.
  uint64_t spare_size;      // Room after the last share that is no part of the output section.
};

// A value is a plain number, an absolute address, or an offset in the output section `base`.
struct value {
  uint64_t number;
  uint32_t base;
};

#define VALUE_ABSOLUTE 0U
#define VALUE_NUMBER UINT32_MAX

// What a value takes from the one symbol that it is computed from.
struct symbol_source {
  uint32_t output_id;
  uint8_t mode_bit; // A Thumb function's, which is no part of the value in expressions.
};

// The assignment that is being evaluated.
struct assigning {
  const struct plan_symbol *symbol; // NULL if there is none.
  size_t read_count;
  struct symbol_source source; // Of the last symbol that it read.
};

struct symbol_state {
  struct value value;
  uint32_t near_id; // The output section that it goes with if the value has none.
  uint32_t pass;    // The last pass that assigned it.
  struct symbol_source source;
};

typedef VEC(struct placed_step) placed_step_vec;

struct output_state {
  placed_step_vec steps;
  struct tally tally;
  uint32_t region_id, load_region_id;
  uint32_t neighbour_id; // Itself if it is in the file, else a section that is; 0 if none is.
  struct orphan_home home;
  bool is_present; // In the file.
  bool defines_symbols;
  bool has_no_address;  // Not loaded, and at 0 wherever the location counter stands.
  bool leads_orphans;   // It is empty, but its address holds for them.
  bool precedes_copied; // The script asks about the next section that is stored in the file.
  bool has_had_room;    // In some pass.
  bool is_relro;
  bool is_in_load_segment;
};

struct region_state {
  struct placed_region placed;
  uint32_t last_output_id; // Later sections keep its distance from address to load address.
};

// What DATA_SEGMENT_ALIGN and its companions note in a pass.
struct data_segment {
  bool has_start, has_relro_end, has_end;
  bool is_in_relro;
  bool is_adjusted;    // The pass takes `start` as given.
  bool starts_on_page; // Until it is adjusted. Otherwise it keeps its offset in the page.
  uint64_t start, relro_end, relro_offset, end;
  uint64_t page_size, common_page_size;
};

// Whether the running program reads its own ELF header and program headers.
enum header_use {
  HEADERS_UNUSED,
  HEADERS_MAYBE_READ,  // Only they lead to its TLS or other tables, but it may be firmware.
  HEADERS_LIKELY_READ, // It is a library or has a hosted C library, as some kernels do too.
  HEADERS_READ,
};

// Where those headers are in memory.
struct loaded_headers {
  bool is_present;
  uint64_t addr, load_addr;
};

// A program header before it has numbers.
struct segment_plan {
  uint32_t type, flags;
  id_vec outputs;
  bool has_file_header, has_segment_table;
  const struct segment_request *request; // NULL unless PHDRS asked for it.
};

struct layout {
  const struct env *env;
  const struct plan *plan;
  const struct matches *matches;
  const struct symbol_table *symbols;
  const struct chunks *chunks;
  struct section_ranks ranks;
  struct spill *spill; // NULL unless sections may move between regions: see spill.h.
  struct placement placement;
  uint64_t page_size, least_page_size; // The largest and the smallest that a system may have.

  struct run *runs;             // By rule id.
  struct output_state *states;  // By output id. Entry 0 has the steps outside sections.
  struct region_state *regions; // By region id. Entry 0 is the whole address space.
  struct symbol_state *values;  // Indexed like `plan->symbols`.
  id_vec folded_ids;            // The input sections that ICF folded into a leader.
  uint32_t first_tls_id;        // The output section that starts the TLS block.

  struct data_segment data_segment;
  VEC(struct segment_plan) segments;
  size_t reserved_segment_count; // What SIZEOF_HEADERS allows for.
  bool reads_header_size;        // Some expression does.
  bool has_executable_stack;
  enum header_use header_use;
  struct loaded_headers headers;
  uint64_t loaded_end_offset; // In the file, after the last PT_LOAD.

  // The pass that is running.
  uint32_t pass;
  bool reports_errors;
  uint64_t dot;
  uint32_t current_id; // The output section being filled, or 0.
  size_t step_index;   // Among the steps outside sections.
  struct assigning assigning;
  layout_visitor *visit; // NULL unless it is layout_sweep()'s.
  void *visit_context;
};

static inline const struct output_section *layout_output(const struct layout *layout, uint32_t id) {
  return &layout->placement.outputs[id];
}

static inline struct output_section *layout_edit_output(struct layout *layout, uint32_t id) {
  return &writable(layout->placement.outputs)[id];
}

static inline const struct plan_output *layout_planned(const struct layout *layout, uint32_t id) {
  return &layout->plan->outputs.items[id];
}

static inline struct symbol_state *layout_symbol_state(const struct layout *layout,
                                                       const struct plan_symbol *symbol) {
  return &layout->values[symbol - layout->plan->symbols.items];
}

static inline uint64_t layout_header_size(const struct layout *layout, size_t segment_count) {
  struct elf_format format = layout->env->target->format;
  return elf_header_size(format) + segment_count * elf_segment_size(format);
}

// Zeroed thread-local data takes room in each thread's block, but none in the image.
static inline bool output_is_tls_zeros(const struct output_section *output) {
  return output->type == SHT_NOBITS && (output->flags & SHF_TLS);
}

static inline uint64_t output_memory_size(const struct output_section *output) {
  return output_is_tls_zeros(output) ? 0 : output->size;
}

static inline uint64_t output_file_size(const struct output_section *output) {
  return output->type == SHT_NOBITS ? 0 : output->size;
}

static inline void tally_add(struct tally *sum, const struct tally *part) {
  sum->count += part->count;
  sum->any_traits |= part->any_traits;
  sum->missing_traits |= part->missing_traits;
  sum->align_log2 = max_u64(sum->align_log2, part->align_log2);
  sum->size_bits |= part->size_bits;
}

static inline uint64_t layout_common_page_size(const struct layout *layout) {
  uint64_t stated = layout->env->options->layout.common_page_size;
  return min_u64(layout->page_size, stated ? stated : layout->env->target->common_page_size);
}

static inline bool layout_is_loaded(const struct layout *layout, uint32_t id) {
  return layout->states[id].is_present && (layout_output(layout, id)->flags & SHF_ALLOC);
}

// Even empty ones.
static inline bool layout_has_members(const struct layout *layout, uint32_t id) {
  return layout->states[id].tally.count || layout_planned(layout, id)->placeholder;
}

static inline bool layout_can_hold_symbols(const struct layout *layout, uint32_t id) {
  return layout_is_loaded(layout, id) && !(layout_output(layout, id)->flags & SHF_TLS);
}

// Whether an output section takes room in a region, to run or to be loaded from.
static inline bool layout_is_in_region(const struct layout *layout, uint32_t id,
                                       uint32_t region_id) {
  const struct output_state *state = &layout->states[id];
  const struct output_section *output = layout_output(layout, id);
  return (output->flags & SHF_ALLOC) &&
         (state->region_id == region_id ||
          (state->load_region_id == region_id && output->type != SHT_NOBITS));
}

// Whether a section that is not meant for RELRO has been given an address in its range.
static inline bool layout_intrudes_on_relro(const struct layout *layout, uint32_t id) {
  const struct data_segment *data = &layout->data_segment;
  const struct output_section *output = layout_output(layout, id);
  return layout_is_loaded(layout, id) && !layout->states[id].is_relro && output->size &&
         output->addr >= data->start && output->addr < data->relro_end - data->relro_offset;
}

static inline bool layout_is_placed_by_option(const struct layout *layout, uint32_t id) {
  return layout_planned(layout, id)->address != layout_planned(layout, id)->syntax->address;
}

static inline bool layout_is_dynamic(const struct layout *layout) {
  return layout->placement.output_ids[SYNTHETIC_DYNAMIC];
}

// The output section that names the dynamic loader; 0 if there is none.
static inline uint32_t layout_interpreter_id(const struct layout *layout) {
  uint32_t id = layout->placement.output_ids[SYNTHETIC_INTERP];
  id = id ? id : plan_find_output(layout->plan, ".interp");
  return layout_is_loaded(layout, id) ? id : 0;
}

static inline uint32_t output_segment_flags(const struct output_section *output) {
  return PF_R | (output->flags & SHF_WRITE ? PF_W : 0) | (output->flags & SHF_EXECINSTR ? PF_X : 0);
}

static inline struct segment_plan *layout_add_segment(struct layout *layout, uint32_t type,
                                                      uint32_t flags) {
  vec_push(&layout->segments, (struct segment_plan){.type = type, .flags = flags});
  return vec_last(&layout->segments);
}

// Reports an error in a script, if this is the pass that does.
#define layout_error(layout, ...)                                                                  \
  ((layout)->reports_errors ? script_error((layout)->env, __VA_ARGS__) : (void)0)

// gather.c
void layout_gather(struct layout *layout);

// order.c
// By the rule's sorting commands alone, so 0 for a tie.
int layout_compare_members(const struct layout *layout, const struct plan_rule *rule, uint32_t a,
                           uint32_t b);
void layout_sort_members(struct layout *layout, struct section_ranks ranks);
bool layout_sort_by_links(struct layout *layout); // Returns whether anything moved.

// interleave.c
void layout_interleave(struct layout *layout);

// room.c. The first cuts runs into shares, once their members are sorted.
void layout_make_shares(struct layout *layout);
uint64_t layout_place_shares(struct layout *layout, struct run *run, uint32_t *padding);
uint64_t layout_spare_size(const struct layout *layout, uint32_t output_id);

// outputs.c
void layout_choose_outputs(struct layout *layout);

// evaluate.c
struct value layout_evaluate(struct layout *layout, const struct expr *expr);
uint64_t layout_absolute(const struct layout *layout, struct value value);
// Runs an assignment to a symbol, and returns its new value.
uint64_t layout_assign(struct layout *layout, const struct assignment *assignment,
                       uint32_t near_id);

static inline uint64_t layout_evaluate_number(struct layout *layout, const struct expr *expr) {
  return layout_absolute(layout, layout_evaluate(layout, expr));
}

// addresses.c
void layout_run_pass(struct layout *layout);

// segments.c. Without addresses it guesses, so that the first pass has a header size to go by.
void layout_plan_segments(struct layout *layout, bool has_addresses);
struct elf_segment layout_tls_segment(const struct layout *layout);

// load_segments.c. `loaded` is in the order of load addresses.
void layout_add_load_segments(struct layout *layout, const id_vec *loaded, bool has_addresses);

// loaded_headers.c
enum header_use layout_find_header_use(const struct layout *layout);
// Without PHDRS: whether and where the headers are loaded, given the lowest section.
struct loaded_headers layout_choose_headers(const struct layout *layout, uint32_t first_id);
// Where they go if they are loaded in front of that section.
struct loaded_headers layout_headers_before(const struct layout *layout, uint32_t first_id);
void layout_check_headers(const struct layout *layout);

// permissions.c
void layout_decide_stack(struct layout *layout);
// The flags that a segment has in the end. Reports those that the options object to.
uint32_t layout_segment_flags(struct layout *layout, const struct segment_plan *plan);

// offsets.c
void layout_place_loaded(struct layout *layout);

// checks.c
void layout_report_orphans(const struct layout *layout);
void layout_check_addresses(const struct layout *layout);

// memory_usage.c
void layout_print_memory_usage(const struct layout *layout);

// cross_refs.c
void layout_check_cross_refs(const struct layout *layout);
