// How the operators and functions of expressions are written.
#include <inttypes.h>

#include "script/operate.h"
#include "script/parser.h"

// Longer spellings come before their prefixes.
const struct binary_operator script_operators[] = {
    {"*", EXPR_MULTIPLY, 10},
    {"/", EXPR_DIVIDE, 10},
    {"%", EXPR_REMAINDER, 10},
    {"+", EXPR_ADD, 9},
    {"-", EXPR_SUBTRACT, 9},
    {"<<", EXPR_SHIFT_LEFT, 8},
    {">>", EXPR_SHIFT_RIGHT, 8},
    {"<=", EXPR_LESS_OR_EQUAL, 7},
    {">=", EXPR_GREATER_OR_EQUAL, 7},
    {"<", EXPR_LESS, 7},
    {">", EXPR_GREATER, 7},
    {"==", EXPR_EQUAL, 6},
    {"!=", EXPR_UNEQUAL, 6},
    {"&&", EXPR_BOTH, 2},
    {"||", EXPR_EITHER, 1},
    {"&", EXPR_AND, 5},
    {"^", EXPR_XOR, 4},
    {"|", EXPR_OR, 3},
    {0},
};

const struct function script_functions[] = {
    {"ABSOLUTE", EXPR_ABSOLUTE, "e"},
    {"ADDR", EXPR_ADDR, "n"},
    {"ALIGN", EXPR_ALIGN_DOT, "e"},
    {"ALIGNOF", EXPR_ALIGNOF, "n"},
    {"ASSERT", EXPR_ASSERT, "en"},
    {"BLOCK", EXPR_ALIGN_DOT, "e"},
    {"DATA_SEGMENT_ALIGN", EXPR_DATA_SEGMENT_ALIGN, "ee"},
    {"DATA_SEGMENT_END", EXPR_DATA_SEGMENT_END, "e"},
    {"DATA_SEGMENT_RELRO_END", EXPR_DATA_SEGMENT_RELRO_END, "ee"},
    {"DEFINED", EXPR_DEFINED, "n"},
    {"LENGTH", EXPR_LENGTH, "n"},
    {"LOADADDR", EXPR_LOADADDR, "n"},
    {"LOG2CEIL", EXPR_LOG2CEIL, "e"},
    {"MAX", EXPR_MAX, "ee"},
    {"MIN", EXPR_MIN, "ee"},
    {"NEXT", EXPR_ALIGN_DOT, "e"},
    {"ORIGIN", EXPR_ORIGIN, "n"},
    {"SEGMENT_START", EXPR_SEGMENT_START, "ne"},
    {"SIZEOF", EXPR_SIZEOF, "n"},
    {0},
};

bool expr_fold(const struct expr *expr, uint64_t *value) {
  bool is_unary = expr->kind == EXPR_NEGATE || expr->kind == EXPR_NOT ||
                  expr->kind == EXPR_COMPLEMENT || expr->kind == EXPR_LOG2CEIL;
  uint64_t operands[COUNT_OF(expr->operands)] = {0};
  if (expr->kind != EXPR_NUMBER && !is_unary && expr->kind < EXPR_CONDITION)
    return false;
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    if (expr->operands[i] && !expr_fold(expr->operands[i], &operands[i]))
      return false;
  *value = expr->kind == EXPR_NUMBER      ? expr->number
           : is_unary                     ? expr_operate_on_one(expr->kind, operands[0])
           : expr->kind == EXPR_CONDITION ? operands[operands[0] ? 1 : 2]
                                          : expr_operate(expr, operands[0], operands[1]);
  return true;
}

static void print_name(FILE *stream, const struct expr *call) {
  const char *quote = call->kind == EXPR_SEGMENT_START ? "\"" : "";
  fputs(quote, stream);
  diag_print_escaped(stream, call->name);
  fputs(quote, stream);
}

static void print_call(FILE *stream, const struct function *function, const struct expr *call) {
  fprintf(stream, "%s (", function->name);
  size_t operand_count = 0;
  for (const char *argument = function->arguments; *argument; argument++) {
    if (*argument == 'e')
      expr_print(stream, call->operands[operand_count++]);
    else
      print_name(stream, call);
    fputs(argument[1] ? ", " : ")", stream);
  }
}

static void print_operation(FILE *stream, const char *sign, const struct expr *expr) {
  fputc('(', stream);
  expr_print(stream, expr->operands[0]);
  fprintf(stream, " %s ", sign);
  expr_print(stream, expr->operands[1]);
  fputc(')', stream);
}

static void print_condition(FILE *stream, const struct expr *expr) {
  expr_print(stream, expr->operands[0]);
  fputc('?', stream);
  expr_print(stream, expr->operands[1]);
  fputc(':', stream);
  expr_print(stream, expr->operands[2]);
}

void expr_print(FILE *stream, const struct expr *expr) {
  static const char *const spellings[] = {[EXPR_DOT] = ".",
                                          [EXPR_SIZEOF_HEADERS] = "SIZEOF_HEADERS",
                                          [EXPR_MAX_PAGE_SIZE] = "CONSTANT (MAXPAGESIZE)",
                                          [EXPR_COMMON_PAGE_SIZE] = "CONSTANT (COMMONPAGESIZE)",
                                          [EXPR_NEGATE] = "-",
                                          [EXPR_NOT] = "!",
                                          [EXPR_COMPLEMENT] = "~"};
  static const struct function align_value = {"ALIGN", EXPR_ALIGN, "ee"};
  const struct function *function = expr->kind == EXPR_ALIGN ? &align_value : NULL;
  const char *sign = NULL;
  for (size_t i = 0; script_functions[i].name && !function; i++)
    if (script_functions[i].kind == expr->kind)
      function = &script_functions[i];
  for (size_t i = 0; script_operators[i].text; i++)
    if (script_operators[i].kind == expr->kind)
      sign = script_operators[i].text;

  uint64_t number;
  if (expr_fold(expr, &number)) {
    fprintf(stream, "0x%" PRIx64, number);
  } else if (function) {
    print_call(stream, function, expr);
  } else if (sign) {
    print_operation(stream, sign, expr);
  } else if (expr->kind == EXPR_CONDITION) {
    print_condition(stream, expr);
  } else {
    diag_print_escaped(stream, expr->name ? expr->name : spellings[expr->kind]);
    if (expr->operands[0]) {
      fputs(" (", stream);
      expr_print(stream, expr->operands[0]);
      fputc(')', stream);
    }
  }
}
