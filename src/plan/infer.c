// What kind of symbol each assignment makes. Relocations are planned before there are any
// addresses, so the assignments are run here on what is known already: which symbols exist, their
// types, and constants. That tells whether a symbol moves with the image, what type it inherits,
// and whether it is just another name for an object's symbol.
#include "plan/plan.h"
#include "script/operate.h"

enum motion { MOTION_NUMBER, MOTION_FIXED_ADDRESS, MOTION_WITH_IMAGE };

// What is known of a value.
struct form {
  enum motion motion;
  bool is_quotient; // Of an address that moves and a number, as in "(. + 15) / 16 * 16".
  int32_t surplus;  // Image base addresses in it beyond what `motion` says: 1 in "a + b".
  bool is_constant;
  uint64_t constant;
  const struct symbol *original; // The symbol that the value is an alias of, or NULL.
  uint32_t symbol_count;         // How many symbols it is computed from.
  uint8_t type;                  // That of the symbol, if there is just one.
};

struct known_symbol {
  struct form form;
  unsigned round; // The last round that assigned the symbol.
};

struct inference {
  const struct plan *plan;
  const struct symbol_table *table;
  struct known_symbol *known; // Indexed like `plan->symbols`.
  unsigned round;
  const struct plan_symbol *assignee;
  bool is_in_section;
};

static struct form constant(uint64_t number) {
  return (struct form){.is_constant = true, .constant = number};
}

static struct form form_of_definition(const struct symbol *symbol) {
  bool moves = symbol->kind == SYMBOL_IN_SECTION || symbol->kind == SYMBOL_ASSIGNED;
  bool is_original = symbol->kind == SYMBOL_IN_SECTION || symbol->kind == SYMBOL_ABSOLUTE;
  // A function's value may lose its Thumb bit: see mode_bit_of() in layout/evaluate.c.
  return (struct form){.motion = moves ? MOTION_WITH_IMAGE : MOTION_NUMBER,
                       .is_constant = symbol->kind == SYMBOL_ABSOLUTE && symbol->type != STT_FUNC,
                       .constant = symbol->value,
                       .original = is_original ? symbol : NULL,
                       .symbol_count = 1,
                       .type = symbol->type};
}

static struct known_symbol *known_of(const struct inference *inference,
                                     const struct plan_symbol *own) {
  return &inference->known[own - inference->plan->symbols.items];
}

static struct form form_of_name(const struct inference *inference, const struct expr *expr) {
  const char *name = plan_name_read_by(inference->plan, expr);
  const struct plan_symbol *own = plan_find_symbol(inference->plan, name);
  bool is_assigned = own && known_of(inference, own)->round == inference->round;
  if (expr->kind == EXPR_DEFINED)
    return constant(is_assigned || plan_starts_defined(inference->plan, inference->table, name));
  if (!own || !own->symbol_id || own->role != ROLE_SCRIPT)
    return form_of_definition(
        &inference->table->items[symbol_find(inference->table, str_from(name))]);
  if (!is_assigned && plan_reads_overridden(own, inference->assignee))
    return form_of_definition(&own->overridden);
  struct form form = known_of(inference, own)->form;
  form.symbol_count = 1;
  form.is_quotient = false;
  form.surplus = 0;
  return form;
}

static struct form form_of(const struct inference *inference, const struct expr *expr);

static bool is_plain_type(uint8_t type) {
  return type != STT_TLS && type != STT_GNU_IFUNC;
}

static struct form form_of_condition(const struct inference *inference, const struct expr *expr) {
  struct form test = form_of(inference, expr->operands[0]);
  if (test.is_constant)
    return form_of(inference, expr->operands[test.constant ? 1 : 2]);
  struct form a = form_of(inference, expr->operands[1]), b = form_of(inference, expr->operands[2]);
  // As in "SIZEOF(.x) ? f : 0", a branch without a type leaves it to the other.
  uint8_t type = a.type | b.type;
  bool types_agree = a.type == b.type || ((!a.type || !b.type) && is_plain_type(type));
  return (struct form){.motion = max_u64(a.motion, b.motion),
                       .symbol_count = max_u64(a.symbol_count, b.symbol_count),
                       .type = types_agree ? type : STT_NOTYPE};
}

static bool works_on_offsets(const struct inference *inference) {
  return inference->is_in_section || inference->plan->commands->has_sane_expressions;
}

// How many times the image's base address is a part of the value.
static int32_t base_count(const struct form *form) {
  return (form->motion == MOTION_WITH_IMAGE) + form->surplus;
}

// The low bits of an address are the same wherever the image is loaded.
static bool is_mask_within_page(const struct form *form) {
  enum { LEAST_PAGE_SIZE = 4096 };
  return form->is_constant && form->constant < LEAST_PAGE_SIZE;
}

static enum motion motion_of_operation(const struct inference *inference, const struct expr *expr,
                                       const struct form *a, const struct form *b) {
  enum motion motion = max_u64(a->motion, b->motion);
  if (expr_is_test(expr))
    return MOTION_NUMBER;
  if (!expr_is_arithmetic(expr) || expr->kind == EXPR_ADD)
    return motion;
  if (a->motion && b->motion)
    return MOTION_NUMBER;
  if ((expr->kind == EXPR_MULTIPLY || expr->kind == EXPR_SHIFT_LEFT) &&
      (a->is_quotient || b->is_quotient))
    return MOTION_WITH_IMAGE;
  bool keeps_place =
      (expr->kind == EXPR_AND && !is_mask_within_page(a) && !is_mask_within_page(b)) ||
      expr->kind == EXPR_OR || (expr->kind == EXPR_SUBTRACT && a->motion);
  return keeps_place || works_on_offsets(inference) ? motion : MOTION_NUMBER;
}

// Addresses that are added and subtracted cancel in any order, as in "a + b - c" and "4 - a + b".
static void cancel_bases(struct form *form, int32_t count) {
  if (count > 0)
    form->motion = MOTION_WITH_IMAGE;
  else if (form->motion == MOTION_WITH_IMAGE)
    form->motion = MOTION_NUMBER;
  form->surplus = count - (count > 0);
}

static struct form form_of_operation(const struct inference *inference, const struct expr *expr) {
  struct form a = form_of(inference, expr->operands[0]), b = form_of(inference, expr->operands[1]);
  uint32_t symbol_count = a.symbol_count + b.symbol_count;
  bool divides = expr->kind == EXPR_DIVIDE || expr->kind == EXPR_SHIFT_RIGHT;
  struct form form = {.motion = motion_of_operation(inference, expr, &a, &b),
                      .is_quotient = divides && a.motion == MOTION_WITH_IMAGE && !b.motion,
                      .is_constant = a.is_constant && b.is_constant,
                      .constant = expr_operate(expr, a.constant, b.constant),
                      .symbol_count = symbol_count,
                      .type = symbol_count == 1 ? a.type | b.type : STT_NOTYPE};
  // Bases do not cancel in ". - ORIGIN(ram)", which is a plain distance, nor in "4 - a" inside an
  // output section, which works on the offset of `a`.
  if (expr->kind == EXPR_ADD)
    cancel_bases(&form, base_count(&a) + base_count(&b));
  else if (expr->kind == EXPR_SUBTRACT && b.motion != MOTION_FIXED_ADDRESS &&
           (a.motion || !works_on_offsets(inference)))
    cancel_bases(&form, base_count(&a) - base_count(&b));
  return form;
}

static struct form form_of_unary(const struct inference *inference, const struct expr *expr) {
  struct form operand = form_of(inference, expr->operands[0]);
  struct form form = {.symbol_count = operand.symbol_count, .type = operand.type};
  if (expr->kind == EXPR_ABSOLUTE) {
    form.motion = MOTION_FIXED_ADDRESS;
  } else {
    form.is_constant = operand.is_constant;
    form.constant = expr_operate_on_one(expr->kind, operand.constant);
  }
  if (expr->kind == EXPR_NEGATE || expr->kind == EXPR_COMPLEMENT)
    cancel_bases(&form, -base_count(&operand));
  return form;
}

static struct form form_of(const struct inference *inference, const struct expr *expr) {
  switch (expr->kind) {
  case EXPR_NUMBER:
    return constant(expr->number);
  case EXPR_SYMBOL:
  case EXPR_DEFINED:
    return form_of_name(inference, expr);
  case EXPR_DOT:
  case EXPR_ADDR:
  case EXPR_ALIGN_DOT:
  case EXPR_SEGMENT_START:
  case EXPR_DATA_SEGMENT_ALIGN:
  case EXPR_DATA_SEGMENT_RELRO_END:
  case EXPR_DATA_SEGMENT_END:
    return (struct form){.motion = MOTION_WITH_IMAGE};
  case EXPR_LOADADDR:
  case EXPR_ORIGIN:
    return (struct form){.motion = MOTION_FIXED_ADDRESS};
  case EXPR_NEGATE:
  case EXPR_NOT:
  case EXPR_COMPLEMENT:
  case EXPR_LOG2CEIL:
  case EXPR_ABSOLUTE:
    return form_of_unary(inference, expr);
  case EXPR_CONDITION:
    return form_of_condition(inference, expr);
  default:
    return expr->operands[1] ? form_of_operation(inference, expr) : (struct form){0};
  }
}

static void run_assignment(void *context, const struct assignment *assignment,
                           const struct plan_symbol *own, bool is_in_section) {
  struct inference *inference = context;
  if (!plan_assignment_applies(own, assignment))
    return;
  inference->assignee = own;
  inference->is_in_section = is_in_section && !inference->plan->policy->reads_lld_scripts;
  struct form form = form_of(inference, assignment->value);
  // Inside an output section a number is an offset from its start.
  if (inference->is_in_section && form.motion == MOTION_NUMBER)
    form = (struct form){.motion = MOTION_WITH_IMAGE, .type = form.type};
  if (!form.is_constant)
    form.constant = 0;
  *known_of(inference, own) = (struct known_symbol){form, inference->round};
}

static bool forms_equal(const struct form *a, const struct form *b) {
  return a->motion == b->motion && a->is_constant == b->is_constant && a->constant == b->constant &&
         a->original == b->original && a->type == b->type;
}

// Each round follows forward references one step further. A chain that needs more rounds does not
// settle in the layout either.
static void settle(const struct env *env, struct inference *inference) {
  size_t count = inference->plan->symbols.count;
  struct form *before = arena_array(env->arena, struct form, count);
  for (bool has_changed = true; has_changed && inference->round < PLAN_PASS_LIMIT;) {
    inference->round++;
    plan_visit_assignments(inference->plan, run_assignment, inference);
    has_changed = false;
    for (size_t i = 0; i < count; i++) {
      has_changed |= !forms_equal(&before[i], &inference->known[i].form);
      before[i] = inference->known[i].form;
    }
  }
}

static void apply_form(const struct plan_symbol *own, struct form form, struct symbol *symbol) {
  if (form.original == &own->overridden) {
    // "x = DEFINED(x) ? x : 0" leaves an object's x as it is, with its size.
    struct symbol assigned = *symbol;
    *symbol = own->overridden;
    symbol->flags = assigned.flags;
    symbol->visibility = assigned.visibility;
  } else if (form.original && form.original->kind == SYMBOL_IN_SECTION) {
    // An alias lies in the same input section, and so follows it when it is merged or folded.
    symbol->kind = SYMBOL_IN_SECTION;
    symbol->section_id = form.original->section_id;
    symbol->value = form.original->value;
    symbol->type = form.type;
    symbol->processor_marks |= form.original->processor_marks;
    symbol->definition_marks = form.original->definition_marks;
  } else {
    bool moves = form.motion == MOTION_WITH_IMAGE;
    symbol->kind = moves ? SYMBOL_ASSIGNED : SYMBOL_ASSIGNED_ABSOLUTE;
    symbol->type = moves || is_plain_type(form.type) ? form.type : STT_NOTYPE;
  }
}

void plan_infer_symbols(const struct env *env, const struct plan *plan,
                        struct symbol_table *symbols) {
  struct inference inference = {
      .plan = plan,
      .table = symbols,
      .known = arena_array(env->arena, struct known_symbol, plan->symbols.count)};
  settle(env, &inference);
  vec_each (own, &plan->symbols)
    if (own->symbol_id && own->role == ROLE_SCRIPT)
      apply_form(own, known_of(&inference, own)->form, &writable(symbols->items)[own->symbol_id]);
}
