// Input section descriptions, such as KEEP(*crt?.o(SORT(.ctors.*))).
#include "script/glob.h"
#include "script/parser.h"

static const struct named_number section_flags[] = {
#define SECTION_FLAG(name, value) {#name, value},
#include "elf/section_flags.def"
#undef SECTION_FLAG
    {NULL, 0},
};

static const struct named_number sort_keywords[] = {
    {"SORT", SORT_NAME},
    {"SORT_BY_NAME", SORT_NAME},
    {"SORT_BY_ALIGNMENT", SORT_ALIGNMENT},
    {"SORT_BY_INIT_PRIORITY", SORT_INIT_PRIORITY},
    {"SORT_NONE", SORT_NONE},
};

static struct file_pattern *parse_file_pattern(struct parser *parser) {
  struct str word = lexer_word(parser->lexer, WORD_PATTERN, "a file name pattern");
  struct file_pattern *pattern = arena_new(parser->arena, struct file_pattern);
  const char *colon = memchr(word.data, ':', word.size);
  if (colon) {
    pattern->archive = str_to_text(parser->arena, (struct str){word.data, colon - word.data});
    word = (struct str){colon + 1, word.data + word.size - colon - 1};
  }
  pattern->file = str_to_text(parser->arena, word);
  return pattern;
}

// Adds the patterns of an EXCLUDE_FILE, if one is next.
static void parse_exclusions(struct parser *parser, const struct file_pattern **excluded) {
  if (!lexer_accept_call(parser->lexer, "EXCLUDE_FILE"))
    return;
  while (lexer_list_continues(parser->lexer, ")")) {
    struct file_pattern *pattern = parse_file_pattern(parser);
    pattern->next = *excluded;
    *excluded = pattern;
  }
}

static enum sort_key accept_sort_keyword(struct lexer *lexer) {
  for (size_t i = 0; lexer_peek(lexer) == 'S' && i < COUNT_OF(sort_keywords); i++)
    if (lexer_accept_call(lexer, sort_keywords[i].name))
      return sort_keywords[i].number;
  return SORT_UNSAID;
}

// Reads what may precede a pattern. Returns how many parentheses that opened.
static unsigned parse_modifiers(struct parser *parser, struct sort_order *order,
                                const struct file_pattern **excluded) {
  struct lexer *lexer = parser->lexer;
  unsigned key_count = 0;
  for (;;) {
    parse_exclusions(parser, excluded);
    struct script_place place = lexer_place(lexer);
    if (!order->is_reversed && lexer_accept_call(lexer, "REVERSE")) {
      order->is_reversed = true;
      continue;
    }
    enum sort_key key = accept_sort_keyword(lexer);
    if (key == SORT_UNSAID)
      break;
    if (key_count == COUNT_OF(order->keys))
      lexer_fail(lexer, place, "sorting commands may nest only two deep");
    else
      order->keys[key_count++] = key;
  }
  if (order->is_reversed && !key_count)
    order->keys[0] = SORT_NAME;
  // The same key twice counts once, which leaves room for that of --sort-section.
  if (order->keys[1] == order->keys[0])
    order->keys[1] = SORT_UNSAID;
  return key_count + order->is_reversed;
}

static void close_parentheses(struct lexer *lexer, unsigned count) {
  while (count--)
    lexer_expect(lexer, ")");
}

static const char *parse_section_glob(struct lexer *lexer) {
  struct script_place place = lexer_place(lexer);
  const char *glob = lexer_name(lexer, WORD_PATTERN, "a section name pattern");
  if (lexer_sees(lexer, "("))
    lexer_fail(lexer, place, "%s is neither a sorting command nor EXCLUDE_FILE", glob);
  return glob;
}

// GNU ld's EXCLUDE_FILE is for one pattern. lld's lasts until the next one, or until a sorting
// command begins or ends.
static const struct section_pattern *parse_section_patterns(struct parser *parser) {
  struct lexer *lexer = parser->lexer;
  bool is_for_lld = parser->script->is_for_lld;
  const struct section_pattern *first = NULL, **link = &first;
  const struct file_pattern *lasting = NULL;
  if (is_for_lld && lexer_accept(lexer, ")"))
    return NULL;
  do {
    struct section_pattern model = {0};
    unsigned open_count = parse_modifiers(parser, &model.order, &model.excluded);
    model.begins_sort = open_count;
    lasting = open_count ? NULL : lasting;
    // lld lets one sorting command hold several patterns.
    do {
      parse_exclusions(parser, &model.excluded);
      if (is_for_lld)
        model.excluded = lasting = model.excluded ? model.excluded : lasting;
      struct section_pattern *pattern = arena_copy(parser->arena, &model, 1, sizeof model);
      pattern->glob = parse_section_glob(lexer);
      *link = pattern;
      link = &pattern->next;
      model = (struct section_pattern){.order = model.order};
    } while (open_count && lexer_list_continues(lexer, ")"));
    lasting = open_count ? NULL : lasting;
    close_parentheses(lexer, open_count ? open_count - 1 : 0);
    lexer_accept(lexer, ",");
  } while (lexer_list_continues(lexer, ")"));
  return first;
}

static void parse_flag_tests(struct parser *parser, struct input_rule *rule) {
  do {
    uint32_t *flags =
        lexer_accept(parser->lexer, "!") ? &rule->forbidden_flags : &rule->required_flags;
    *flags |= parse_named_number(parser, section_flags, "a section flag such as SHF_WRITE");
  } while (lexer_accept(parser->lexer, "&"));
  lexer_expect(parser->lexer, ")");
}

struct input_rule *parse_input_rule(struct parser *parser) {
  static const struct section_pattern every_section = {.glob = "*"};
  struct lexer *lexer = parser->lexer;
  struct input_rule *rule = arena_new(parser->arena, struct input_rule);
  parser_layout(parser)->has_input_rules = true;
  rule->is_kept = lexer_accept_call(lexer, "KEEP");
  if (lexer_accept_call(lexer, "INPUT_SECTION_FLAGS"))
    parse_flag_tests(parser, rule);
  if (lexer_accept_call(lexer, "CLASS")) {
    rule->used_class_name = lexer_name(lexer, WORD_SECTION, "the name of a class");
    close_parentheses(lexer, 1 + rule->is_kept);
    return rule;
  }

  struct script_place place = lexer_place(lexer);
  unsigned open_count = parse_modifiers(parser, &rule->file_order, &rule->excluded);
  if (rule->file_order.keys[0] > SORT_NAME || rule->file_order.keys[1])
    lexer_fail(lexer, place, "files can be sorted only by name");
  struct file_pattern *file = parse_file_pattern(parser);
  rule->file = file;
  if (!file->archive && glob_is_plain(file->file))
    vec_push(&parser->script->placed_files,
             (struct placed_file){.path = &file->file, .place = place});
  close_parentheses(lexer, open_count);
  rule->patterns = &every_section;
  if (lexer_accept(lexer, "("))
    rule->patterns = parse_section_patterns(parser);
  close_parentheses(lexer, rule->is_kept);
  return rule;
}
