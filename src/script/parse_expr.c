// Expressions and assignments.
#include <ctype.h>
#include <inttypes.h>

#include "script/parser.h"

struct binary_operator {
  const char *text;
  enum expr_kind kind;
  unsigned precedence;
};

// Longer spellings come before their prefixes.
static const struct binary_operator binary_operators[] = {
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
};

struct function {
  const char *name;
  enum expr_kind kind;
  const char *arguments; // 'e' for an expression and 'n' for a name.
};

static const struct function functions[] = {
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
};

static void print_call(FILE *stream, const struct function *function, const struct expr *call) {
  fprintf(stream, "%s (", function->name);
  size_t operand_count = 0;
  for (const char *argument = function->arguments; *argument; argument++) {
    if (*argument == 'e')
      expr_print(stream, call->operands[operand_count++]);
    else
      diag_print_escaped(stream, call->name);
    fputs(argument[1] ? ", " : ")", stream);
  }
}

static void print_operation(FILE *stream, const char *sign, const struct expr *expr) {
  fputc('(', stream);
  expr_print(stream, expr->operands[0]);
  fprintf(stream, " %s ", sign);
  expr_print(stream, expr->operands[1]);
  if (expr->operands[2]) {
    fputs(" : ", stream);
    expr_print(stream, expr->operands[2]);
  }
  fputc(')', stream);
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
  const char *sign = expr->kind == EXPR_CONDITION ? "?" : NULL;
  for (size_t i = 0; i < COUNT_OF(functions) && !function; i++)
    if (functions[i].kind == expr->kind)
      function = &functions[i];
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (binary_operators[i].kind == expr->kind)
      sign = binary_operators[i].text;

  if (function) {
    print_call(stream, function, expr);
  } else if (sign) {
    print_operation(stream, sign, expr);
  } else if (expr->kind == EXPR_NUMBER) {
    fprintf(stream, "0x%" PRIx64, expr->number);
  } else {
    diag_print_escaped(stream, expr->name ? expr->name : spellings[expr->kind]);
    if (expr->operands[0])
      expr_print(stream, expr->operands[0]);
  }
}

static void fail_too_deep(struct parser *parser, struct script_place place) {
  lexer_fail(parser->lexer, place, "an expression may nest at most %d levels deep",
             EXPR_DEPTH_LIMIT);
}

const struct expr *parser_make_expr(struct parser *parser, struct expr expr) {
  for (size_t i = 0; i < COUNT_OF(expr.operands) && expr.operands[i]; i++)
    expr.depth = max_u64(expr.depth, expr.operands[i]->depth + 1);
  if (expr.depth > EXPR_DEPTH_LIMIT)
    fail_too_deep(parser, expr.place);
  return arena_copy(parser->arena, &expr, 1, sizeof expr);
}

// 36 for what is no digit in any base.
static unsigned digit_value(char digit) {
  if (isdigit((unsigned char)digit))
    return digit - '0';
  return isalpha((unsigned char)digit) ? (digit | 0x20) - 'a' + 10 : 36;
}

static bool has_hex_prefix(struct str word) {
  return word.size > 2 && word.data[0] == '0' && (word.data[1] | 0x20) == 'x';
}

static unsigned base_of_suffix(char suffix) {
  switch (suffix | 0x20) {
  case 'h':
  case 'x':
    return 16;
  case 'd':
    return 10;
  case 'o':
    return 8;
  case 'b':
    return 2;
  default:
    return 0;
  }
}

// False if `word` is no number, or one that does not fit in 64 bits.
static bool decode_number(struct str word, uint64_t *number) {
  const char *at = word.data, *end = at + word.size;
  uint64_t scale = (end[-1] | 0x20) == 'k' ? 1 << 10 : (end[-1] | 0x20) == 'm' ? 1 << 20 : 1;
  end -= scale > 1;
  unsigned base = *at == '0' ? 8 : 10;
  if (*at == '$' || has_hex_prefix(word)) {
    base = 16;
    at += *at == '$' ? 1 : 2;
  } else if (scale == 1 && base_of_suffix(end[-1])) {
    base = base_of_suffix(*--end);
  }
  if (at >= end)
    return false;
  for (*number = 0; at < end; at++)
    if (digit_value(*at) >= base || __builtin_mul_overflow(*number, base, number) ||
        __builtin_add_overflow(*number, digit_value(*at), number))
      return false;
  return !__builtin_mul_overflow(*number, scale, number);
}

uint32_t parse_named_number(struct parser *parser, const struct named_number *names,
                            const char *what) {
  for (; names->name; names++)
    if (lexer_accept_keyword(parser->lexer, names->name))
      return names->number;
  struct str word = lexer_peek_word(parser->lexer, WORD_SYMBOL);
  uint64_t number = 0;
  if (word.size && decode_number(word, &number) && number <= UINT32_MAX)
    parser->lexer->at += word.size;
  else
    lexer_fail_expecting(parser->lexer, what);
  return (uint32_t)number;
}

static void parse_arguments(struct parser *parser, const char *arguments, struct expr *call) {
  struct lexer *lexer = parser->lexer;
  size_t operand_count = 0;
  for (const char *argument = arguments; *argument; argument++) {
    if (argument != arguments)
      lexer_expect(lexer, ",");
    if (*argument == 'e')
      call->operands[operand_count++] = parse_expr(parser);
    else
      call->name = lexer_name(lexer, WORD_SECTION, "a name");
  }
  if (call->kind == EXPR_ALIGN_DOT && lexer_accept(lexer, ",")) {
    call->kind = EXPR_ALIGN;
    call->operands[1] = parse_expr(parser);
  }
  lexer_expect(lexer, ")");
}

static bool parse_builtin(struct parser *parser, struct expr *expr) {
  struct lexer *lexer = parser->lexer;
  char initial = lexer_peek(lexer);
  for (const struct function *row = functions; row < functions + COUNT_OF(functions); row++) {
    if (row->name[0] == initial && lexer_accept_call(lexer, row->name)) {
      expr->kind = row->kind;
      parse_arguments(parser, row->arguments, expr);
      return true;
    }
  }
  if (lexer_accept_call(lexer, "CONSTANT")) {
    if (lexer_accept_keyword(lexer, "MAXPAGESIZE"))
      expr->kind = EXPR_MAX_PAGE_SIZE;
    else if (lexer_accept_keyword(lexer, "COMMONPAGESIZE"))
      expr->kind = EXPR_COMMON_PAGE_SIZE;
    else
      lexer_fail_expecting(lexer, "MAXPAGESIZE or COMMONPAGESIZE");
    lexer_expect(lexer, ")");
    return true;
  }
  if (!lexer_accept_keyword(lexer, "SIZEOF_HEADERS") &&
      !lexer_accept_keyword(lexer, "sizeof_headers"))
    return false;
  expr->kind = EXPR_SIZEOF_HEADERS;
  parser_layout(parser)->reads_header_size = true;
  return true;
}

static void parse_number_or_symbol(struct parser *parser, struct expr *expr) {
  bool is_quoted = lexer_peek(parser->lexer) == '"';
  struct str word = lexer_word(parser->lexer, WORD_SYMBOL, "an expression");
  bool is_bare = word.size && !is_quoted;
  if (is_bare && isdigit((unsigned char)word.data[0])) {
    if (!decode_number(word, &expr->number))
      lexer_fail(parser->lexer, expr->place, "this is not a number of at most 64 bits");
  } else if (is_bare && str_equal(word, STR("."))) {
    expr->kind = EXPR_DOT;
  } else if (!is_bare || word.data[0] != '$' || !decode_number(word, &expr->number)) {
    expr->kind = EXPR_SYMBOL;
    expr->name = str_to_text(parser->arena, word);
  }
}

// Runs `parse` one level deeper.
static const struct expr *nested(struct parser *parser,
                                 const struct expr *(*parse)(struct parser *parser)) {
  if (++parser->nesting > EXPR_DEPTH_LIMIT)
    fail_too_deep(parser, lexer_place(parser->lexer));
  const struct expr *expr = parse(parser);
  parser->nesting--;
  return expr;
}

static const struct expr *parse_operand(struct parser *parser) {
  struct lexer *lexer = parser->lexer;
  struct expr expr = {.kind = EXPR_NUMBER, .place = lexer_place(lexer)};
  if (lexer_accept(lexer, "("))
    return parse_last_argument(parser);
  if (lexer_accept(lexer, "+"))
    return nested(parser, parse_operand);
  char sign = lexer_peek(lexer);
  if (sign == '-' || sign == '!' || sign == '~') {
    lexer->at++;
    expr.kind = sign == '-' ? EXPR_NEGATE : sign == '!' ? EXPR_NOT : EXPR_COMPLEMENT;
    expr.operands[0] = nested(parser, parse_operand);
  } else if (!parse_builtin(parser, &expr)) {
    parse_number_or_symbol(parser, &expr);
  }
  return parser_make_expr(parser, expr);
}

static const struct binary_operator *peek_operator(struct lexer *lexer) {
  char initial = lexer_peek(lexer);
  // A fill pattern may be followed by this output section with nothing in between.
  if (lexer_sees(lexer, "/DISCARD/"))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (binary_operators[i].text[0] == initial && lexer_sees(lexer, binary_operators[i].text))
      return &binary_operators[i];
  return NULL;
}

static const struct expr *parse_binary(struct parser *parser, unsigned least_precedence) {
  const struct expr *left = parse_operand(parser);
  for (;;) {
    const struct binary_operator *row = peek_operator(parser->lexer);
    if (!row || row->precedence < least_precedence)
      return left;
    struct expr expr = {.kind = row->kind, .place = lexer_place(parser->lexer), .operands = {left}};
    lexer_expect(parser->lexer, row->text);
    expr.operands[1] = parse_binary(parser, row->precedence + 1);
    left = parser_make_expr(parser, expr);
  }
}

static const struct expr *parse_condition(struct parser *parser) {
  const struct expr *test = parse_binary(parser, 1);
  struct expr expr = {
      .kind = EXPR_CONDITION, .place = lexer_place(parser->lexer), .operands = {test}};
  if (!lexer_accept(parser->lexer, "?"))
    return test;
  expr.operands[1] = parse_expr(parser);
  lexer_expect(parser->lexer, ":");
  expr.operands[2] = parse_expr(parser);
  return parser_make_expr(parser, expr);
}

const struct expr *parse_expr(struct parser *parser) {
  return nested(parser, parse_condition);
}

const struct expr *parse_last_argument(struct parser *parser) {
  const struct expr *expr = parse_expr(parser);
  lexer_expect(parser->lexer, ")");
  return expr;
}

// The bytes that a word such as 0x90cc spells; empty if it is anything else.
static struct str decode_hex_bytes(struct arena *arena, struct str word) {
  if (!has_hex_prefix(word))
    return STR("");
  size_t size = (word.size - 1) / 2;
  uint8_t *bytes = arena_array(arena, uint8_t, size);
  for (size_t i = 0; i < word.size - 2; i++) {
    unsigned digit = digit_value(word.data[word.size - 1 - i]);
    if (digit >= 16)
      return STR("");
    bytes[size - 1 - i / 2] |= digit << (i % 2 * 4);
  }
  return (struct str){(const char *)bytes, size};
}

const struct fill *parse_fill(struct parser *parser) {
  struct lexer *lexer = parser->lexer;
  struct fill *fill = arena_new(parser->arena, struct fill);
  struct str word = lexer_peek_word(lexer, WORD_SYMBOL);
  struct str bytes = decode_hex_bytes(parser->arena, word);
  lexer->at += word.size;
  if (bytes.size && !peek_operator(lexer) && !lexer_sees(lexer, "?")) {
    fill->bytes = bytes;
    return fill;
  }
  if (!lexer->failed)
    lexer->at = word.data;
  fill->value = parse_expr(parser);
  return fill;
}

// Takes "=" or the likes of "+=". For the latter, `*compound` is the operator.
static bool accept_assignment_operator(struct lexer *lexer,
                                       const struct binary_operator **compound) {
  *compound = NULL;
  if (lexer_accept(lexer, "="))
    return true;
  *compound = peek_operator(lexer);
  if (!*compound || (*compound)->kind > EXPR_OR)
    return false;
  lexer_expect(lexer, (*compound)->text);
  return lexer->at < lexer->end && *lexer->at == '=' && lexer_accept(lexer, "=");
}

// Reads "NAME = VALUE" if NAME is a word of that kind, and else nothing.
static struct assignment *try_assignment(struct parser *parser, statement_vec *list,
                                         enum word_kind kind) {
  struct lexer *lexer = parser->lexer;
  struct script_place place = lexer_place(lexer);
  const char *start = lexer->at;
  bool is_quoted = lexer_peek(lexer) == '"';
  if (!is_quoted && !lexer_peek_word(lexer, kind).size)
    return NULL;
  struct str name = lexer_word(lexer, kind, "a symbol");
  const struct binary_operator *compound;
  // In dir/*.o, no comment begins.
  bool is_path = lexer->end - lexer->at > 1 && memcmp(lexer->at, "/*", 2) == 0;
  if (is_path || !accept_assignment_operator(lexer, &compound)) {
    if (!lexer->failed)
      lexer->at = start;
    return NULL;
  }

  struct assignment *assignment =
      &parser_add_statement(parser, list, STATEMENT_ASSIGNMENT, place)->assignment;
  if (is_quoted || !str_equal(name, STR(".")))
    assignment->name = str_to_text(parser->arena, name);
  assignment->value = parse_expr(parser);
  if (compound) {
    struct expr old = {.kind = assignment->name ? EXPR_SYMBOL : EXPR_DOT,
                       .place = place,
                       .name = assignment->name};
    assignment->value = parser_make_expr(
        parser, (struct expr){.kind = compound->kind,
                              .place = place,
                              .operands = {parser_make_expr(parser, old), assignment->value}});
  }
  return assignment;
}

static struct assignment *try_plain_assignment(struct parser *parser, statement_vec *list) {
  struct assignment *assignment = try_assignment(parser, list, WORD_SYMBOL);
  return assignment ? assignment : try_assignment(parser, list, WORD_SECTION);
}

static bool parse_wrapped_assignment(struct parser *parser, statement_vec *list) {
  struct lexer *lexer = parser->lexer;
  struct script_place place = lexer_place(lexer);
  bool is_both = lexer_accept_call(lexer, "PROVIDE_HIDDEN");
  bool is_provided = is_both || lexer_accept_call(lexer, "PROVIDE");
  bool is_hidden = is_both || (!is_provided && lexer_accept_call(lexer, "HIDDEN"));
  if (!is_provided && !is_hidden)
    return false;
  struct assignment *assignment = try_plain_assignment(parser, list);
  if (!assignment) {
    lexer_fail_expecting(lexer, "an assignment");
    return true;
  }
  if (!assignment->name)
    lexer_fail(lexer, place, "the location counter can be neither provided nor hidden");
  assignment->is_provided = is_provided;
  assignment->is_hidden = is_hidden;
  lexer_expect(lexer, ")");
  return true;
}

bool parse_assignment(struct parser *parser, statement_vec *list) {
  struct lexer *lexer = parser->lexer;
  struct expr assertion = {.kind = EXPR_ASSERT, .place = lexer_place(lexer)};
  if (lexer_accept_call(lexer, "ASSERT")) {
    parse_arguments(parser, "en", &assertion);
    parser_add_statement(parser, list, STATEMENT_ASSERT, assertion.place)->assertion =
        parser_make_expr(parser, assertion);
    return true;
  }
  if (parse_wrapped_assignment(parser, list))
    return true;
  if (!try_plain_assignment(parser, list))
    return false;
  if (!lexer_at_end(lexer) && !lexer_accept(lexer, ","))
    lexer_expect(lexer, ";");
  return true;
}
