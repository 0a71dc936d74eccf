// The values of expressions, by GNU ld's rules for numbers, absolute addresses and offsets in
// sections. The surprising ones: outside an output section every number is an absolute address,
// and inside one every absolute symbol is a number. To lld a number is absolute wherever it stands.
#include "layout/state.h"
#include "script/operate.h"

static struct value number(uint64_t number) {
  return (struct value){number, VALUE_NUMBER};
}

static struct value absolute(uint64_t addr) {
  return (struct value){addr, VALUE_ABSOLUTE};
}

// A number inside an output section or under SANE_EXPR; otherwise an absolute address.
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

// To GNU ld the bit that marks a Thumb function is no part of its value, so vector tables say
// LONG(handler + 1). A symbol that is computed from the function alone gets the bit back.
static uint8_t mode_bit_of(const struct layout *layout, const struct symbol *symbol) {
  bool is_function = symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
  return is_function && !layout->plan->policy->reads_lld_scripts
             ? symbol->value & layout->env->target->entry_mode_bit
             : 0;
}

static struct value read_input_symbol(struct layout *layout, const struct expr *expr,
                                      const struct symbol *symbol) {
  const char *name = plan_name_read_by(layout->plan, expr);
  uint32_t output_id = layout->placement.output_ids[symbol->section_id];
  uint8_t mode_bit = mode_bit_of(layout, symbol);
  layout->assigning.source = (struct symbol_source){output_id, mode_bit};
  if (symbol->kind == SYMBOL_ABSOLUTE)
    return scalar(layout, symbol->value - mode_bit);
  if (symbol->kind == SYMBOL_IN_SECTION) {
    if (output_id)
      return relative_to(layout, output_id,
                         placement_symbol_addr(&layout->placement, layout->chunks, symbol) -
                             mode_bit);
    // Only symbols that no live code uses are computed from it.
    if ((symbol->flags & SYMBOL_ONLY_FEEDS) && layout->matches->output_ids[symbol->section_id])
      return scalar(layout, symbol->value - mode_bit);
    layout_error(layout, expr->place, "%s is in a section that was discarded", name);
  } else if (symbol->kind == SYMBOL_IMPORTED) {
    layout_error(layout, expr->place, "%s is in a shared library, so its address is not known",
                 name);
  } else {
    layout_error(layout, expr->place, "undefined symbol in an expression: %s", name);
  }
  return scalar(layout, 0);
}

static struct value read_symbol(struct layout *layout, const struct expr *expr) {
  const char *name = plan_name_read_by(layout->plan, expr);
  const struct plan_symbol *own = plan_find_symbol(layout->plan, name);
  const struct symbol_table *table = layout->symbols;
  layout->assigning.read_count++;
  if (!own || !own->symbol_id)
    return read_input_symbol(layout, expr, &table->items[symbol_find(table, str_from(name))]);
  const struct symbol_state *state = layout_symbol_state(layout, own);
  if (state->pass != layout->pass && plan_reads_overridden(own, layout->assigning.symbol))
    return read_input_symbol(layout, expr, &own->overridden);
  layout->assigning.source = state->source;
  return state->value.base == VALUE_ABSOLUTE ? scalar(layout, state->value.number) : state->value;
}

// A script's own symbol counts only once the pass has reached its assignment.
static bool is_defined(const struct layout *layout, const struct expr *expr) {
  const char *name = plan_name_read_by(layout->plan, expr);
  const struct plan_symbol *own = plan_find_symbol(layout->plan, name);
  return plan_starts_defined(layout->plan, layout->symbols, name) ||
         (own && own->symbol_id && layout_symbol_state(layout, own)->pass == layout->pass);
}

// The next loaded section that the script describes, or 0.
static uint32_t find_next_output(const struct layout *layout) {
  const placed_step_vec *steps = &layout->states[0].steps;
  for (size_t i = layout->step_index + 1; i < steps->count; i++) {
    uint32_t id = steps->items[i].step.id;
    if (steps->items[i].step.kind == STATEMENT_OUTPUT && layout->states[id].is_present &&
        layout_planned(layout, id)->origin == ORIGIN_SCRIPT &&
        (layout_output(layout, id)->flags & SHF_ALLOC))
      return id;
  }
  return 0;
}

static struct value query_section(struct layout *layout, const struct expr *expr) {
  bool is_next = (expr->kind == EXPR_SIZEOF || expr->kind == EXPR_ALIGNOF) &&
                 text_equal(expr->name, "NEXT_SECTION");
  uint32_t id = is_next ? find_next_output(layout) : plan_find_output(layout->plan, expr->name);
  const struct output_section *output = layout_output(layout, id);
  if (!id && !is_next && !(expr->kind == EXPR_SIZEOF && layout->plan->policy->reads_lld_scripts))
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

// Whether the expression is the value of a symbol that nothing uses.
static bool is_assigning_unused(const struct layout *layout) {
  enum { USES = SYMBOL_IS_REFERENCED | SYMBOL_IS_ROOT | SYMBOL_LIBRARY_REFERS };
  const struct plan_symbol *own = layout->assigning.symbol;
  return own && !(layout->symbols->items[own->symbol_id].flags & USES) &&
         !options_is_shared(layout->env->options) && layout->env->options->policy.binds_symbols;
}

// A vendor's script for a family of chips may define symbols for regions that this one lacks.
static struct value query_region(struct layout *layout, const struct expr *expr) {
  uint32_t id = plan_find_region(layout->plan, expr->name);
  if (!id && layout->reports_errors)
    script_report(layout->env, !is_assigning_unused(layout), expr->place,
                  "no MEMORY command declares a region named %s", expr->name);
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
    segment->start =
        align_up(layout->dot, page_size) + (segment->starts_on_page ? 0 : layout->dot % page_size);
  return here(layout, segment->start);
}

static struct value end_relro(struct layout *layout, const struct expr *expr) {
  struct data_segment *segment = &layout->data_segment;
  uint64_t offset = layout_evaluate_number(layout, expr->operands[0]);
  uint64_t addr = layout_evaluate_number(layout, expr->operands[1]);
  // The offset is for the reserved words of .got.plt, which GNU ld has even where there is no PLT.
  uint32_t slots_id = layout->matches->output_ids[SYNTHETIC_PLT_SLOTS];
  if (layout_planned(layout, slots_id)->origin == ORIGIN_SCRIPT)
    offset = min_u64(offset, layout_output(layout, slots_id)->size);
  if (!segment->is_in_relro)
    layout_error(layout, expr->place, "DATA_SEGMENT_RELRO_END must follow DATA_SEGMENT_ALIGN");
  if (segment->is_in_relro && layout->env->options->layout.relro &&
      addr + offset > segment->start) {
    segment->has_relro_end = true;
    segment->relro_offset = offset;
    segment->relro_end =
        expr_round_up(addr + offset, segment->is_adjusted ? segment->page_size : 1);
    addr = segment->relro_end - offset;
  }
  segment->is_in_relro = false;
  return here(layout, addr);
}

// GNU ld tests the offset in the section, and lld the address.
static bool is_true(const struct layout *layout, struct value value) {
  return layout->plan->policy->reads_lld_scripts ? layout_absolute(layout, value) : value.number;
}

static struct value evaluate_unary(struct layout *layout, const struct expr *expr) {
  struct value value = layout_evaluate(layout, expr->operands[0]);
  uint64_t start;
  switch (expr->kind) {
  case EXPR_NEGATE:
  case EXPR_NOT:
  case EXPR_COMPLEMENT:
  case EXPR_LOG2CEIL:
    // GNU ld works on the offset in the section, and lld on the address.
    if (layout->plan->policy->reads_lld_scripts)
      value = absolute(layout_absolute(layout, value));
    return (struct value){expr_operate_on_one(expr->kind, value.number), value.base};
  case EXPR_ABSOLUTE:
    return absolute(layout_absolute(layout, value));
  case EXPR_ALIGN_DOT:
    return here(layout, expr_round_up(layout->dot, value.number));
  case EXPR_SEGMENT_START:
    return plan_segment_start(layout->env, expr->name, &start) ? here(layout, start) : value;
  case EXPR_ASSERT:
    if (!is_true(layout, value))
      layout_error(layout, expr->place, "assertion failed: %s", expr->name);
    return value;
  default: // DATA_SEGMENT_END
    layout->data_segment.has_end = true;
    layout->data_segment.is_in_relro = false;
    layout->data_segment.end = layout_absolute(layout, value);
    return value;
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
  if (!right.number && (expr->kind == EXPR_DIVIDE || expr->kind == EXPR_REMAINDER))
    layout_error(layout, expr->place, "division by zero");
  uint64_t result = expr_operate(expr, left.number, right.number);
  if (expr_is_test(expr))
    return number(result);
  if (expr_is_arithmetic(expr) && left.base == right.base)
    return scalar(layout, result);
  return (struct value){result, left.base == VALUE_NUMBER ? right.base : left.base};
}

static struct value evaluate_condition(struct layout *layout, const struct expr *expr) {
  // Symbols in the condition must not pass their section or Thumb bit on to the result.
  struct assigning before = layout->assigning;
  bool holds = is_true(layout, layout_evaluate(layout, expr->operands[0]));
  layout->assigning = before;
  return layout_evaluate(layout, expr->operands[holds ? 1 : 2]);
}

static struct value evaluate_by_kind(struct layout *layout, const struct expr *expr) {
  switch (expr->kind) {
  case EXPR_NUMBER:
    return scalar(layout, expr->number);
  case EXPR_DOT:
    return here(layout, layout->dot);
  case EXPR_SIZEOF_HEADERS:
    layout->reads_header_size = true;
    return number(
        layout->plan->raw_format ? 0 : layout_header_size(layout, layout->reserved_segment_count));
  case EXPR_MAX_PAGE_SIZE:
    return number(layout->page_size);
  case EXPR_COMMON_PAGE_SIZE:
    return number(layout_common_page_size(layout));
  case EXPR_SYMBOL:
    return read_symbol(layout, expr);
  case EXPR_DEFINED:
    return number(is_defined(layout, expr));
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
    return evaluate_condition(layout, expr);
  default:
    return expr->operands[1] ? evaluate_binary(layout, expr) : evaluate_unary(layout, expr);
  }
}

struct value layout_evaluate(struct layout *layout, const struct expr *expr) {
  struct value value = evaluate_by_kind(layout, expr);
  return value.base == VALUE_NUMBER && layout->plan->policy->reads_lld_scripts
             ? absolute(value.number)
             : value;
}

uint64_t layout_assign(struct layout *layout, const struct assignment *assignment,
                       uint32_t near_id) {
  const struct plan_symbol *own = plan_find_symbol(layout->plan, assignment->name);
  layout->assigning = (struct assigning){.symbol = own};
  struct value value = layout_evaluate(layout, assignment->value);
  layout->assigning.symbol = NULL;
  if (value.base == VALUE_NUMBER)
    value.base = layout->current_id;
  struct symbol_source source =
      layout->assigning.read_count == 1 ? layout->assigning.source : (struct symbol_source){0};
  *layout_symbol_state(layout, own) = (struct symbol_state){value, near_id, layout->pass, source};
  return layout_absolute(layout, value) | source.mode_bit;
}
