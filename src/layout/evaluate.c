// The values of expressions, by GNU ld's rules for numbers, absolute addresses and offsets in
// sections. The surprising ones: outside an output section every number is an absolute address,
// and inside one every absolute symbol is a number.
#include "layout/state.h"

static struct value number(uint64_t number) {
  return (struct value){number, VALUE_NUMBER};
}

static struct value absolute(uint64_t addr) {
  return (struct value){addr, VALUE_ABSOLUTE};
}

// A number, or the address that it is taken for outside a section.
static struct value scalar(const struct layout *layout, uint64_t value) {
  return layout->current_id || layout->plan->commands->has_sane_expressions ? number(value)
                                                                            : absolute(value);
}

static struct value relative_to(const struct layout *layout, uint32_t output_id, uint64_t addr) {
  return (struct value){addr - layout_output(layout, output_id)->addr, output_id};
}

static struct value here(const struct layout *layout, uint64_t addr) {
  return relative_to(layout, layout->current_id, addr);
}

uint64_t layout_absolute(const struct layout *layout, struct value value) {
  return value.number + (value.base == VALUE_NUMBER ? 0 : layout_output(layout, value.base)->addr);
}

// Unlike a section's, an alignment in an expression need not be a power of two.
static uint64_t round_up(uint64_t value, uint64_t unit) {
  return unit <= 1 ? value : (value + unit - 1) / unit * unit;
}

static struct value read_input_symbol(struct layout *layout, const struct expr *expr,
                                      const struct symbol *symbol) {
  if (symbol->kind == SYMBOL_ABSOLUTE)
    return scalar(layout, symbol->value);
  if (symbol->kind == SYMBOL_IN_SECTION) {
    uint32_t output_id = layout->placement.output_ids[symbol->section_id];
    if (output_id)
      return relative_to(layout, output_id,
                         placement_symbol_addr(&layout->placement, layout->extents, symbol));
    layout_error(layout, expr->place, "%s is in a section that was discarded", expr->name);
  } else if (symbol->kind == SYMBOL_IMPORTED) {
    layout_error(layout, expr->place, "%s is in a shared library, so its address is not known",
                 expr->name);
  } else {
    layout_error(layout, expr->place, "undefined symbol in an expression: %s", expr->name);
  }
  return scalar(layout, 0);
}

static const struct symbol *find_in_table(const struct layout *layout, const char *name) {
  static const struct symbol unknown;
  uint32_t id = symbol_find(layout->symbols, str_from(name));
  return id ? &layout->symbols->items[id] : &unknown;
}

static struct symbol_state *state_of(const struct layout *layout, const struct plan_symbol *own) {
  return &layout->values[own - layout->plan->symbols.items];
}

static struct value read_symbol(struct layout *layout, const struct expr *expr) {
  const struct plan_symbol *own = plan_find_symbol(layout->plan, expr->name);
  if (!own || !own->symbol_id || layout->symbols->items[own->symbol_id].kind < SYMBOL_ASSIGNED)
    return read_input_symbol(layout, expr, find_in_table(layout, expr->name));
  const struct symbol_state *state = state_of(layout, own);
  if (own == layout->assignee && state->pass != layout->pass)
    return read_input_symbol(layout, expr, &own->overridden);
  return state->value.base == VALUE_ABSOLUTE ? scalar(layout, state->value.number) : state->value;
}

// A script's own symbol counts only once the pass has reached its assignment.
static bool is_defined(const struct layout *layout, const char *name) {
  const struct plan_symbol *own = plan_find_symbol(layout->plan, name);
  if (!own || !own->symbol_id || own->role != ROLE_SCRIPT)
    return find_in_table(layout, name)->kind > SYMBOL_UNDEFINED;
  return own->overridden.kind > SYMBOL_UNDEFINED || state_of(layout, own)->pass == layout->pass;
}

static struct value query_section(struct layout *layout, const struct expr *expr) {
  uint32_t id = plan_find_output(layout->plan, expr->name);
  const struct output_section *output = layout_output(layout, id);
  if (!id && (expr->kind == EXPR_ADDR || expr->kind == EXPR_LOADADDR))
    layout_error(layout, expr->place, "there is no output section named %s", expr->name);
  switch (expr->kind) {
  case EXPR_ADDR:
    return (struct value){0, id};
  case EXPR_LOADADDR:
    return absolute(output->load_addr);
  case EXPR_SIZEOF:
    return number(output->size);
  default:
    return number(output->alignment);
  }
}

static struct value query_region(struct layout *layout, const struct expr *expr) {
  uint32_t id = plan_find_region(layout->plan, expr->name);
  if (!id)
    layout_error(layout, expr->place, "no MEMORY command declares a region named %s", expr->name);
  const struct placed_region *region = &layout->regions[id].placed;
  return expr->kind == EXPR_ORIGIN ? here(layout, region->origin) : number(region->length);
}

static struct value begin_data_segment(struct layout *layout, const struct expr *expr) {
  struct data_segment *segment = &layout->data_segment;
  uint64_t page_size = layout_evaluate_number(layout, expr->operands[0]);
  segment->common_page_size = layout_evaluate_number(layout, expr->operands[1]);
  if (segment->has_start || !is_power_of_two(page_size) ||
      !is_power_of_two(segment->common_page_size)) {
    layout_error(layout, expr->place, "DATA_SEGMENT_ALIGN takes two powers of two, and only once");
    return here(layout, layout->dot);
  }
  segment->has_start = segment->is_in_relro = true;
  segment->page_size = page_size;
  if (!segment->is_adjusted)
    segment->start = align_up(layout->dot, page_size) + layout->dot % page_size;
  return here(layout, segment->start);
}

static struct value end_relro(struct layout *layout, const struct expr *expr) {
  struct data_segment *segment = &layout->data_segment;
  uint64_t offset = layout_evaluate_number(layout, expr->operands[0]);
  uint64_t addr = layout_evaluate_number(layout, expr->operands[1]);
  if (!segment->is_in_relro)
    layout_error(layout, expr->place, "DATA_SEGMENT_RELRO_END must follow DATA_SEGMENT_ALIGN");
  if (segment->is_in_relro && layout->env->options->has_relro && addr + offset > segment->start) {
    segment->has_relro_end = true;
    segment->relro_offset = offset;
    segment->relro_end = round_up(addr + offset, segment->is_adjusted ? segment->page_size : 1);
    addr = segment->relro_end - offset;
  }
  segment->is_in_relro = false;
  return here(layout, addr);
}

static struct value end_data_segment(struct layout *layout, struct value end) {
  layout->data_segment.has_end = true;
  layout->data_segment.is_in_relro = false;
  layout->data_segment.end = layout_absolute(layout, end);
  return end;
}

static struct value evaluate_unary(struct layout *layout, const struct expr *expr) {
  struct value value = layout_evaluate(layout, expr->operands[0]);
  uint64_t start;
  switch (expr->kind) {
  case EXPR_NEGATE:
    return (struct value){-value.number, value.base};
  case EXPR_NOT:
    return (struct value){!value.number, value.base};
  case EXPR_COMPLEMENT:
    return (struct value){~value.number, value.base};
  case EXPR_ABSOLUTE:
    return absolute(layout_absolute(layout, value));
  case EXPR_ALIGN_DOT:
    return here(layout, round_up(layout->dot, value.number));
  case EXPR_LOG2CEIL:
    return (struct value){log2_ceil(value.number), value.base};
  case EXPR_SEGMENT_START:
    return plan_segment_start(layout->env, expr->name, &start) ? here(layout, start) : value;
  case EXPR_ASSERT:
    if (!value.number)
      layout_error(layout, expr->place, "assertion failed: %s", expr->name);
    return value;
  default:
    return end_data_segment(layout, value);
  }
}

// Division is signed, unlike comparison.
static uint64_t divide(struct layout *layout, const struct expr *expr, int64_t a, int64_t b) {
  if (b == 0) {
    layout_error(layout, expr->place, "division by zero");
    return 0;
  }
  if (b == -1)
    return expr->kind == EXPR_DIVIDE ? -(uint64_t)a : 0;
  return expr->kind == EXPR_DIVIDE ? a / b : a % b;
}

static uint64_t operate(struct layout *layout, const struct expr *expr, uint64_t a, uint64_t b) {
  switch (expr->kind) {
  case EXPR_ALIGN:
    return round_up(a, b);
  case EXPR_MAX:
    return max_u64(a, b);
  case EXPR_MIN:
    return min_u64(a, b);
  case EXPR_MULTIPLY:
    return a * b;
  case EXPR_ADD:
    return a + b;
  case EXPR_SUBTRACT:
    return a - b;
  case EXPR_SHIFT_LEFT:
    return a << b % 64;
  case EXPR_SHIFT_RIGHT:
    return a >> b % 64;
  case EXPR_AND:
    return a & b;
  case EXPR_XOR:
    return a ^ b;
  case EXPR_OR:
    return a | b;
  case EXPR_LESS:
    return a < b;
  case EXPR_LESS_OR_EQUAL:
    return a <= b;
  case EXPR_GREATER:
    return a > b;
  case EXPR_GREATER_OR_EQUAL:
    return a >= b;
  case EXPR_EQUAL:
    return a == b;
  case EXPR_UNEQUAL:
    return a != b;
  case EXPR_BOTH:
    return a && b;
  case EXPR_EITHER:
    return a || b;
  default:
    return divide(layout, expr, (int64_t)a, (int64_t)b);
  }
}

// With a number the operator works on the other operand's offset, and the result keeps its base.
// Addresses with different bases are made absolute first.
static struct value evaluate_binary(struct layout *layout, const struct expr *expr) {
  struct value left = layout_evaluate(layout, expr->operands[0]);
  struct value right = layout_evaluate(layout, expr->operands[1]);
  if (left.base != right.base && left.base != VALUE_NUMBER && right.base != VALUE_NUMBER) {
    left = absolute(layout_absolute(layout, left));
    right = absolute(layout_absolute(layout, right));
  }
  uint64_t result = operate(layout, expr, left.number, right.number);
  if (expr_is_test(expr))
    return number(result);
  if (expr_is_arithmetic(expr) && left.base == right.base)
    return scalar(layout, result);
  return (struct value){result, left.base == VALUE_NUMBER ? right.base : left.base};
}

struct value layout_evaluate(struct layout *layout, const struct expr *expr) {
  const struct env *env = layout->env;
  switch (expr->kind) {
  case EXPR_NUMBER:
    return scalar(layout, expr->number);
  case EXPR_DOT:
    return here(layout, layout->dot);
  case EXPR_SIZEOF_HEADERS:
    return number(layout_header_size(layout, layout->reserved_segment_count));
  case EXPR_MAX_PAGE_SIZE:
    return number(layout->page_size);
  case EXPR_COMMON_PAGE_SIZE:
    return number(min_u64(layout->page_size, env->options->common_page_size
                                                 ? env->options->common_page_size
                                                 : env->target->common_page_size));
  case EXPR_SYMBOL:
    return read_symbol(layout, expr);
  case EXPR_DEFINED:
    return number(is_defined(layout, expr->name));
  case EXPR_ADDR:
  case EXPR_LOADADDR:
  case EXPR_SIZEOF:
  case EXPR_ALIGNOF:
    return query_section(layout, expr);
  case EXPR_ORIGIN:
  case EXPR_LENGTH:
    return query_region(layout, expr);
  case EXPR_DATA_SEGMENT_ALIGN:
    return begin_data_segment(layout, expr);
  case EXPR_DATA_SEGMENT_RELRO_END:
    return end_relro(layout, expr);
  case EXPR_CONDITION:
    return layout_evaluate(
        layout, expr->operands[layout_evaluate(layout, expr->operands[0]).number ? 1 : 2]);
  default:
    return expr->operands[1] ? evaluate_binary(layout, expr) : evaluate_unary(layout, expr);
  }
}
