// The layout plan: the statements that place sections and assign the linker's symbols. The default
// script, the user's scripts and the address options are merged into one plan.
#pragma once

#include "base/str_map.h"
#include "model/symbol.h"
#include "options/policy.h"
#include "plan/reads.h"
#include "symbols/requests.h"

// A statement in its place in the plan.
struct step {
  enum statement_kind kind;
  uint32_t id; // Of the output section for STATEMENT_OUTPUT, and of the rule for STATEMENT_INPUT.
  const struct statement *statement; // NULL for what the plan adds for orphans.
};

typedef VEC(struct step) step_vec;

static inline void steps_insert(step_vec *steps, size_t at, const step_vec *inserted) {
  if (!inserted->count)
    return;
  size_t moved_count = steps->count - at;
  (void)vec_extend(steps, inserted->count);
  memmove(steps->items + at + inserted->count, steps->items + at,
          moved_count * sizeof(struct step));
  memcpy(steps->items + at, inserted->items, inserted->count * sizeof(struct step));
}

// An INSERT next to a section that no script places, such as an orphan.
struct late_insertion {
  const struct insertion *syntax;
  step_vec steps;
};

// An input section description, such as *(.text .text.*), gives one rule for each stretch of its
// patterns that are sorted alike. A section goes to the matching rule with the least id.
struct plan_rule {
  const struct input_rule *syntax; // NULL for a rule that takes orphans.
  const struct section_pattern *patterns, *patterns_end;
  struct sort_order order;
  uint32_t output_id;    // 0 under /DISCARD/.
  bool catches_unplaced; // The sections of a class that none of its uses takes.
};

enum { RULE_NONE, RULE_DISCARDED_ORPHANS };

// How often the steps are run before forward references must have settled.
enum { PLAN_PASS_LIMIT = 100 };

enum output_origin {
  ORIGIN_SCRIPT,
  ORIGIN_ORPHAN, // It has no step until orphans_place() gives it one.
  ORIGIN_SYMBOL_TABLE,
};

struct plan_output {
  const struct output_description *syntax;
  struct script_place place;
  const struct expr *address; // The script's, unless an option overrides it. May be NULL.
  step_vec steps;
  enum output_origin origin;
  uint32_t region_id, load_region_id;        // 0 for none.
  bool is_disabled;                          // By ONLY_IF_RO or ONLY_IF_RW.
  const struct gnu_placeholder *placeholder; // The first that it would hold in GNU ld, or NULL.
  uint8_t placeholder_align_log2;            // The strictest of them all.
  bool is_floating; // Only OVERWRITE_SECTIONS describes it, so it is placed like an orphan.
};

enum plan_symbol_role {
  ROLE_SCRIPT,
  ROLE_SECTION_START,
  ROLE_SECTION_END,
  ROLE_FILE_HEADER,
  ROLE_TLS_BASE,
  ROLE_SMALL_DATA,
};

// A symbol that the plan may define.
struct plan_symbol {
  const char *name;
  enum plan_symbol_role role;
  uint32_t output_id; // For the bounds of a section.
  uint32_t area_id;   // For a base of small data: the synthetic section of its area.
  uint32_t symbol_id; // SYMBOL_NONE if it is only provided, and is not wanted.
  const struct assignment *assignment; // The first that is not a PROVIDE, or NULL.
  const struct assignment *provision;  // A PROVIDE that comes before all the others, or NULL.
  bool reads_itself;                   // In `assignment`.
  bool is_hidden;
  struct symbol overridden; // The symbol as the inputs resolved it. `x = x + 1` reads this.
};

// The output formats other than ELF, which hold only the bytes that are loaded.
enum raw_format { RAW_NONE, RAW_BINARY, RAW_IHEX, RAW_SREC, RAW_FORMAT_COUNT };

// As --oformat spells it. NULL for RAW_NONE.
static inline const char *raw_format_name(enum raw_format format) {
  static const char *const names[] = {NULL, "binary", "ihex", "srec"};
  return names[format];
}

struct matches;

struct plan {
  const struct policy *policy;
  step_vec steps;
  size_t settled_step_count; // The others, floating sections and late insertions, will move.
  VEC(struct late_insertion) late_insertions;
  VEC(struct plan_output) outputs; // By id; entry 0 is empty.
  VEC(struct plan_rule) rules;
  uint32_t *class_rule_ids; // By a class's number: the first of its rules, or 0 until it has some.
  VEC(struct plan_symbol) symbols;
  struct str_map output_ids, region_ids, symbol_indices; // By name.
  struct str_map section_starts;  // From a name to its last place among the options' addresses.
  struct str_map wrapped_indices; // From a name to what --wrap makes of it, in `wrapped_names`.
  text_vec wrapped_names;
  const struct script *script;
  keyed_id_vec feeds; // See feeds.h. Each key is an assigned symbol, and its id one that it reads.
  struct reads reads;

  // The regions, segments and cross-reference bans. Region n has id n + 1.
  const struct script_layout *commands;
  const char *default_script; // The text that the plan began with; NULL if a script replaced it.
  bool reads_header_size;
  enum raw_format raw_format;
  bool has_open_entry; // See entry.h.
};

// Reports errors and returns NULL.
struct plan *plan_build(const struct env *env, const struct script *script,
                        struct input_files inputs);

// Before resolution: adds the names that the plan assigns outright, and those that it reads.
void plan_request_symbols(const struct plan *plan, struct symbol_requests *requests);

// After matching: defines what the plan assigns and the PROVIDEs that are wanted, and
// keeps the sections whose symbols an assignment reads as it overrides them.
void plan_define_symbols(const struct env *env, struct plan *plan, struct matches *matches,
                         struct symbol_table *symbols);

// Next: defines __start_NAME, __stop_NAME, __ehdr_start and the like, if they are referred to.
void plan_define_builtins(const struct env *env, struct plan *plan, const struct matches *matches,
                          struct symbol_table *symbols);

// Once every symbol is defined: gives those that the plan assigns their kinds and types.
void plan_infer_symbols(const struct env *env, const struct plan *plan,
                        struct symbol_table *symbols);

// Under -z start-stop-gc: makes __start_NAME and __stop_NAME undefined again if all of orphan NAME
// has been collected. Returns whether any changed. `is_live` is by input section.
bool plan_withdraw_bounds(const struct env *env, struct plan *plan, const struct matches *matches,
                          const uint8_t *is_live, struct symbol_table *symbols);

// Visits the assignments to symbols in the order in which they run.
typedef void assignment_visitor(void *context, const struct assignment *assignment,
                                const struct plan_symbol *symbol, bool is_in_section);
void plan_visit_assignments(const struct plan *plan, assignment_visitor *visit, void *context);

// Finds each symbol's first assignments, outside the sections that are disabled by now.
void plan_list_assignments(struct plan *plan);

// The symbol of an EXPR_SYMBOL or an EXPR_DEFINED. --wrap applies to it as to any reference.
const char *plan_name_read_by(const struct plan *plan, const struct expr *expr);

// What DEFINED gives before any assignment has run.
bool plan_starts_defined(const struct plan *plan, const struct symbol_table *symbols,
                         const char *name);

// Returns the new section's id. `name` finds it unless an earlier one has that name.
uint32_t plan_add_output(const struct env *env, struct plan *plan, const char *name,
                         enum output_origin origin);

// Adds a rule for orphans at the end of an output section, and returns its id.
uint32_t plan_add_orphan_rule(struct plan *plan, uint32_t output_id);

// 0 if there is none of that name.
uint32_t plan_find_output(const struct plan *plan, const char *name);
uint32_t plan_find_region(const struct plan *plan, const char *name);

// The name of the first sections that a rule takes, such as ".text". It may be a glob.
static inline const char *plan_rule_name(const struct plan *plan, size_t rule_id) {
  const struct plan_rule *rule = &plan->rules.items[rule_id];
  return rule->syntax && rule->patterns ? rule->patterns->glob
                                        : plan->outputs.items[rule->output_id].syntax->name;
}

static inline bool plan_is_in_default_script(const struct plan *plan, struct script_place place) {
  return place.source->text.data == plan->default_script;
}

// Whether a user's script describes the output section, and is to have lld's meaning.
static inline bool plan_is_lld_section(const struct plan *plan, uint32_t output_id) {
  const struct plan_output *output = &plan->outputs.items[output_id];
  return plan->policy->reads_lld_scripts && output->origin == ORIGIN_SCRIPT &&
         !plan_is_in_default_script(plan, output->place);
}

// NULL if the plan neither assigns nor provides the symbol.
static inline const struct plan_symbol *plan_find_symbol(const struct plan *plan,
                                                         const char *name) {
  const uint32_t *index = str_map_find(&plan->symbol_indices, str_from(name));
  return index ? &plan->symbols.items[*index] : NULL;
}

static inline void plan_add_symbol(struct plan *plan, struct plan_symbol symbol) {
  str_map_add(&plan->symbol_indices, str_from(symbol.name), vec_push(&plan->symbols, symbol));
}

static inline struct plan_symbol *plan_edit_symbol(struct plan *plan, const char *name) {
  const struct plan_symbol *symbol = plan_find_symbol(plan, name);
  return symbol ? plan->symbols.items + (symbol - plan->symbols.items) : NULL;
}

// Whether the assignment to `symbol` has an effect: a PROVIDE has none if it is not wanted.
static inline bool plan_assignment_applies(const struct plan_symbol *symbol,
                                           const struct assignment *assignment) {
  return symbol->symbol_id && (!assignment->is_provided || symbol->provision == assignment);
}

// Whether an expression that runs before the symbol's first assignment reads the inputs'
// definition. If not, it reads the value from the last pass. `assignee` is the symbol being
// assigned, or NULL.
static inline bool plan_reads_overridden(const struct plan_symbol *symbol,
                                         const struct plan_symbol *assignee) {
  return symbol == assignee || (symbol->reads_itself && symbol_is_defined(&symbol->overridden));
}

// The address that -Ttext-segment or its like gives to a SEGMENT_START, if one does.
bool plan_segment_start(const struct env *env, const char *name, uint64_t *addr);
