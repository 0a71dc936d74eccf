// What a script says about placement, as written. Nothing here has been looked up or evaluated.
#pragma once

#include "base/str_map.h"
#include "script/script.h"

enum expr_kind {
  EXPR_NUMBER,
  EXPR_DOT,
  EXPR_SIZEOF_HEADERS,
  EXPR_MAX_PAGE_SIZE,
  EXPR_COMMON_PAGE_SIZE,

  // These have a name.
  EXPR_SYMBOL,
  EXPR_DEFINED,
  EXPR_ADDR,
  EXPR_LOADADDR,
  EXPR_SIZEOF,
  EXPR_ALIGNOF,
  EXPR_ORIGIN,
  EXPR_LENGTH,
  EXPR_SEGMENT_START, // The operand is the default.
  EXPR_ASSERT,        // The name is the message.

  EXPR_NEGATE,
  EXPR_NOT,
  EXPR_COMPLEMENT,
  EXPR_ABSOLUTE,
  EXPR_ALIGN_DOT,
  EXPR_LOG2CEIL,
  EXPR_DATA_SEGMENT_END,

  EXPR_DATA_SEGMENT_ALIGN,
  EXPR_DATA_SEGMENT_RELRO_END,
  EXPR_CONDITION,

  // These yield one of their two operands, perhaps rounded.
  EXPR_ALIGN,
  EXPR_MAX,
  EXPR_MIN,

  // Arithmetic.
  EXPR_MULTIPLY,
  EXPR_DIVIDE,
  EXPR_REMAINDER,
  EXPR_ADD,
  EXPR_SUBTRACT,
  EXPR_SHIFT_LEFT,
  EXPR_SHIFT_RIGHT,
  EXPR_AND,
  EXPR_XOR,
  EXPR_OR,

  // These yield 0 or 1.
  EXPR_LESS,
  EXPR_LESS_OR_EQUAL,
  EXPR_GREATER,
  EXPR_GREATER_OR_EQUAL,
  EXPR_EQUAL,
  EXPR_UNEQUAL,
  EXPR_BOTH,
  EXPR_EITHER,
};

// Bounds the recursion of everything that walks an expression.
enum { EXPR_DEPTH_LIMIT = 1000 };

struct expr {
  enum expr_kind kind;
  uint32_t depth;
  bool is_unsigned; // For a quotient or a remainder, as lld has them.
  struct script_place place;
  uint64_t number;
  const char *name;
  const struct expr *operands[3];
};

// Whether an expression is made of numbers and operators alone, and if so its value.
bool expr_fold(const struct expr *expr, uint64_t *value);

// In the form of GNU ld's maps, with each operation in parentheses, or folded if it can be.
void expr_print(FILE *stream, const struct expr *expr);

static inline bool expr_is_arithmetic(const struct expr *expr) {
  return expr->kind >= EXPR_MULTIPLY && expr->kind <= EXPR_OR;
}

static inline bool expr_is_test(const struct expr *expr) {
  return expr->kind >= EXPR_LESS;
}

// Whether a part of `expr`, which may be NULL, is of that kind, and has `name` unless that is NULL.
static inline bool expr_contains(const struct expr *expr, enum expr_kind kind, const char *name) {
  if (!expr)
    return false;
  if (expr->kind == kind && (!name || text_equal(expr->name, name)))
    return true;
  for (size_t i = 0; i < COUNT_OF(expr->operands); i++)
    if (expr_contains(expr->operands[i], kind, name))
      return true;
  return false;
}

struct assignment {
  const char *name; // NULL for the location counter.
  const struct expr *value;
  bool is_provided, is_hidden;
};

// A plain hexadecimal number is a pattern of any length; anything else gives four bytes.
struct fill {
  struct str bytes;
  const struct expr *value;
};

enum sort_key { SORT_UNSAID, SORT_NONE, SORT_NAME, SORT_ALIGNMENT, SORT_INIT_PRIORITY };

struct sort_order {
  uint8_t keys[2]; // enum sort_key
  bool is_reversed;
};

// "file", "archive:member", "archive:" for all its members, or ":file" for one outside archives.
struct file_pattern {
  const char *archive; // NULL if there is no colon.
  const char *file;
  const struct file_pattern *next;
};

struct section_pattern {
  const char *glob;
  const struct file_pattern *excluded;
  struct sort_order order;
  bool begins_sort; // It is the first in a sorting command.
  const struct section_pattern *next;
};

struct input_rule {
  const struct file_pattern *file, *excluded;
  struct sort_order file_order;
  const struct section_pattern *patterns;
  uint32_t required_flags, forbidden_flags;
  bool is_kept;
  const char *used_class_name; // For CLASS(NAME), which has no file. Only the parser sees this.
  const struct section_class *section_class; // The class that it is, or is copied from, a part of.
  size_t class_slot; // How many patterns come before its own, in the class and in earlier uses.
};

enum output_type { TYPE_FROM_INPUTS, TYPE_NOLOAD, TYPE_NOT_ALLOCATED };
enum output_constraint { ALWAYS, ONLY_IF_RO, ONLY_IF_RW };
enum overlay_role { OVERLAY_NONE, OVERLAY_FIRST, OVERLAY_LATER };

typedef VEC(const struct statement *) statement_vec;

// CLASS(NAME) { ... }
struct section_class {
  const char *name;
  struct script_place place;
  uint32_t number;
  statement_vec rules;
  size_t pattern_count, use_count;
};

struct output_description {
  const char *name;
  const struct expr *address, *load_address, *alignment, *subalignment; // Each may be NULL.
  enum output_type type;
  uint32_t elf_type; // From TYPE =, or zero.
  bool is_read_only, aligns_with_input;
  enum output_constraint constraint;
  enum overlay_role overlay;
  statement_vec statements;
  const char *region, *load_region; // Each may be NULL.
  text_vec segment_names;
  const struct fill *fill; // Or NULL.
};

enum statement_kind {
  STATEMENT_ASSIGNMENT,
  STATEMENT_ASSERT,
  STATEMENT_OUTPUT,
  STATEMENT_OVERLAY_END,
  STATEMENT_CLASS,
  // Only inside an output section.
  STATEMENT_INPUT,
  STATEMENT_DATA,
  STATEMENT_FILL,
};

struct data_item {
  const struct expr *value; // NULL for ASCIZ, whose bytes are `text` and its terminator.
  const char *text;
  size_t size;
};

struct statement {
  enum statement_kind kind;
  struct script_place place;
  struct str text; // An assignment or data as written, for the map. Empty if it is only implied.
  union {
    struct assignment assignment;
    const struct expr *assertion;
    struct output_description *output;
    const struct section_class *section_class;
    const struct input_rule *input;
    struct data_item data;
    const struct fill *fill;
  };
};

// An output section without ">REGION" goes to a region whose attributes it matches.
enum region_attribute {
  REGION_READ_ONLY = 1 << 0,
  REGION_WRITABLE = 1 << 1,
  REGION_EXECUTABLE = 1 << 2,
  REGION_ALLOCATED = 1 << 3,
  REGION_INITIALIZED = 1 << 4,
};

struct memory_region {
  const char *name;
  struct script_place place;
  const struct expr *origin, *length;
  uint8_t wanted_attributes, refused_attributes;
};

struct region_alias {
  const char *alias, *region;
  struct script_place place;
};

struct segment_request {
  const char *name;
  struct script_place place;
  const struct expr *type;
  bool has_file_header, has_segment_table;
  const struct expr *load_address, *flags; // Each may be NULL.
};

// Statements that INSERT moves next to an output section of another script.
struct insertion {
  statement_vec statements;
  const char *anchor;
  bool is_after;
  struct script_place place;
};

// Sections that must not refer to each other; with NOCROSSREFS_TO, only not to the first.
struct cross_ref_ban {
  text_vec sections;
  bool guards_only_first;
  struct script_place place;
};

struct script_layout {
  statement_vec statements;
  statement_vec overwrites; // The output sections of OVERWRITE_SECTIONS.
  VEC(struct insertion) insertions;
  VEC(struct section_class *) classes;
  struct str_map class_numbers;
  size_t used_class_pattern_count;
  VEC(struct memory_region) regions;
  VEC(struct region_alias) region_aliases;
  VEC(struct segment_request) segments;
  VEC(struct cross_ref_ban) cross_ref_bans;
  bool replaces_default; // A script given with -T has SECTIONS that it does not INSERT.
  bool has_input_rules;
  bool has_segment_list;
  bool reads_header_size;
  bool has_sane_expressions; // LD_FEATURE("SANE_EXPR")
  bool forces_common_allocation, forces_group_allocation;
};

static inline bool expr_reads_dot(const struct expr *expr) {
  return expr_contains(expr, EXPR_DOT, NULL) || expr_contains(expr, EXPR_ALIGN_DOT, NULL);
}
