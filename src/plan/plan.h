// The layout plan: the statements that say where sections go and what the linker's symbols are
// worth. The default layout, scripts and address options all become one.
#pragma once

#include "base/str_map.h"
#include "script/syntax.h"
#include "symbols/requests.h"
#include "symbols/symbol.h"

// A statement in its place in the plan.
struct step {
  enum statement_kind kind;
  uint32_t id; // Of the output section for STATEMENT_OUTPUT, and of the rule for STATEMENT_INPUT.
  const struct statement *statement; // NULL for what the plan adds for orphans.
};

typedef VEC(struct step) step_vec;

// A rule gathers one run of input sections. An input section description gives one rule for each
// stretch of its patterns that are sorted alike. Of the rules that match, the least id wins.
struct plan_rule {
  const struct input_rule *syntax; // NULL for a rule that takes orphans.
  const struct section_pattern *patterns, *patterns_end;
  struct sort_order order;
  uint32_t output_id; // 0 under /DISCARD/.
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
  uint32_t region_id, load_region_id; // 0 for none.
  bool is_disabled;                   // By ONLY_IF_RO or ONLY_IF_RW.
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
  uint32_t symbol_id; // SYMBOL_NONE if it is only provided, and is not wanted.
  // The first assignment that is not a PROVIDE, or else the first.
  const struct assignment *assignment;
  uint32_t assignment_count;
  bool is_hidden;
  struct symbol overridden; // What the inputs made of the name. `x = x + 1` reads this.
};

struct plan {
  step_vec steps;
  VEC(struct plan_output) outputs; // By id; entry 0 is empty.
  VEC(struct plan_rule) rules;
  VEC(struct plan_symbol) symbols;
  struct str_map output_ids, region_ids, symbol_indices; // By name.

  // The regions, segments and cross-reference bans. Region n has id n + 1.
  const struct script_layout *commands;
  const char *default_script; // The text that the plan began with; NULL if a script replaced it.
  bool reads_header_size;
  bool is_raw_binary;

  const struct section_table *sections; // These two are set by plan_match().
  uint8_t *is_kept;
};

// Reports errors and returns NULL.
struct plan *plan_build(const struct env *env, const struct script *script);

// Before resolution: adds the names that the plan assigns outright, and those that it reads.
void plan_request_symbols(const struct plan *plan, struct symbol_requests *requests);

// After matching: defines what the plan assigns and the PROVIDEs that are wanted, then those that
// are wanted of __start_NAME, __stop_NAME, __ehdr_start, __executable_start, __dso_handle and
// _TLS_MODULE_BASE_.
void plan_define_symbols(const struct env *env, struct plan *plan, struct symbol_table *symbols);

// Returns the new section's id. `name` finds it unless an earlier one has that name.
uint32_t plan_add_output(const struct env *env, struct plan *plan, const char *name,
                         enum output_origin origin);

// Adds a rule for orphans at the end of an output section, and returns its id.
uint32_t plan_add_orphan_rule(struct plan *plan, uint32_t output_id);

// 0 if there is none of that name.
uint32_t plan_find_output(const struct plan *plan, const char *name);
uint32_t plan_find_region(const struct plan *plan, const char *name);

// NULL if the plan has no assignment to it.
static inline struct plan_symbol *plan_find_symbol(const struct plan *plan, const char *name) {
  const uint32_t *index = str_map_find(&plan->symbol_indices, str_from(name));
  return index ? &plan->symbols.items[*index] : NULL;
}

// Whether the assignment to `symbol` has an effect: a PROVIDE has none if it is not wanted.
static inline bool plan_assignment_applies(const struct plan_symbol *symbol,
                                           const struct assignment *assignment) {
  return symbol->symbol_id && (!assignment->is_provided || symbol->assignment == assignment);
}

// The address that -Ttext-segment or its like gives to a SEGMENT_START, if one does.
bool plan_segment_start(const struct env *env, const char *name, uint64_t *addr);
