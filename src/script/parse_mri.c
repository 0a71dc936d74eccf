// Scripts in the language of the MRI linker, for -c: a command on each line. They become the syntax
// tree of an ordinary script that has an output section for each section that they name.
#include <strings.h>

#include "base/str_map.h"
#include "script/parser.h"

struct mri_section {
  struct statement *statement; // Of the output section.
  bool is_ordered, is_absolute;
};

struct mri_parser {
  struct parser parser;
  VEC(struct mri_section) sections;
  struct str_map numbers; // Of the sections, by name.
  statement_vec ordered;
  bool has_absolute_list;
};

// Adds *(NAME) to the output section.
static void add_input_rule(struct parser *parser, struct output_description *output,
                           const char *name, struct script_place place) {
  static const struct file_pattern any_file = {.file = "*"};
  struct section_pattern pattern = {.glob = name};
  struct input_rule rule = {.file = &any_file,
                            .patterns = arena_copy(parser->arena, &pattern, 1, sizeof pattern)};
  parser_add_statement(parser, &output->statements, STATEMENT_INPUT, place)->input =
      arena_copy(parser->arena, &rule, 1, sizeof rule);
  parser_layout(parser)->has_input_rules = true;
}

// The result is valid until the next call.
static struct mri_section *parse_section(struct mri_parser *mri) {
  struct parser *parser = &mri->parser;
  struct script_place place = lexer_place(parser->lexer);
  const char *name = lexer_name(parser->lexer, WORD_SECTION, "a section");
  uint32_t number = str_map_add(&mri->numbers, str_from(name), (uint32_t)mri->sections.count);
  if (number == mri->sections.count) {
    struct statement *statement = arena_new(parser->arena, struct statement);
    *statement = (struct statement){STATEMENT_OUTPUT, place,
                                    .output = arena_new(parser->arena, struct output_description)};
    statement->output->name = name;
    add_input_rule(parser, statement->output, name, place);
    vec_push(&mri->sections, (struct mri_section){.statement = statement});
  }
  return &mri->sections.items[number];
}

// A name's value follows an equals sign, a comma or neither.
static const struct expr *parse_value(struct mri_parser *mri) {
  if (!lexer_accept(mri->parser.lexer, "="))
    lexer_accept(mri->parser.lexer, ",");
  return parse_expr(&mri->parser);
}

static bool has_another_item(struct mri_parser *mri) {
  return lexer_accept(mri->parser.lexer, ",") || !lexer_at_end(mri->parser.lexer);
}

static void assign(struct mri_parser *mri, const char *name, struct script_place place) {
  struct assignment assignment = {.name = name, .value = parse_value(mri)};
  parser_add_statement(&mri->parser, &parser_layout(&mri->parser)->statements, STATEMENT_ASSIGNMENT,
                       place)
      ->assignment = assignment;
}

static void parse_absolute(struct mri_parser *mri) {
  mri->has_absolute_list = true;
  do
    parse_section(mri)->is_absolute = true;
  while (has_another_item(mri));
}

static void parse_alias(struct mri_parser *mri) {
  struct lexer *lexer = mri->parser.lexer;
  struct output_description *output = parse_section(mri)->statement->output;
  lexer_expect(lexer, ",");
  struct script_place place = lexer_place(lexer);
  add_input_rule(&mri->parser, output, lexer_name(lexer, WORD_SECTION, "a section"), place);
}

static void parse_align(struct mri_parser *mri) {
  struct output_description *output = parse_section(mri)->statement->output;
  output->alignment = parse_value(mri);
}

static void parse_base(struct mri_parser *mri) {
  assign(mri, NULL, lexer_place(mri->parser.lexer));
}

static void skip_line(struct mri_parser *mri) {
  mri->parser.lexer->at = mri->parser.lexer->end;
}

static void parse_format(struct mri_parser *mri) {
  struct script_place place = lexer_place(mri->parser.lexer);
  struct script *script = mri->parser.script;
  if (!text_equal(lexer_name(mri->parser.lexer, WORD_PATH, "a format"), "S"))
    lexer_fail(mri->parser.lexer, place, "the only FORMAT is S, for S-records");
  script->output_format = script->big_endian_format = script->little_endian_format = "srec";
}

static void parse_list(struct mri_parser *mri) {
  mri->parser.script->prints_map = true;
  skip_line(mri);
}

static void parse_load(struct mri_parser *mri) {
  do {
    struct script_input input = {.name = lexer_name(mri->parser.lexer, WORD_PATH, "a file name")};
    vec_push(&mri->parser.script->inputs, input);
  } while (has_another_item(mri));
}

static void parse_name(struct mri_parser *mri) {
  mri->parser.script->output_path = lexer_name(mri->parser.lexer, WORD_PATH, "a file name");
}

static void parse_order(struct mri_parser *mri) {
  do {
    struct mri_section *section = parse_section(mri);
    if (!section->is_ordered)
      vec_push(&mri->ordered, section->statement);
    section->is_ordered = true;
  } while (has_another_item(mri));
}

static void parse_public(struct mri_parser *mri) {
  struct script_place place = lexer_place(mri->parser.lexer);
  assign(mri, lexer_name(mri->parser.lexer, WORD_SYMBOL, "a symbol"), place);
}

static void parse_sect(struct mri_parser *mri) {
  struct output_description *output = parse_section(mri)->statement->output;
  output->address = parse_value(mri);
}

static const struct command {
  const char *keyword;
  void (*parse)(struct mri_parser *mri);
} commands[] = {
    {"ABSOLUTE", parse_absolute}, {"ALIAS", parse_alias}, {"ALIGN", parse_align},
    {"BASE", parse_base},         {"CHIP", skip_line},    {"END", skip_line},
    {"FORMAT", parse_format},     {"LIST", parse_list},   {"LOAD", parse_load},
    {"NAME", parse_name},         {"ORDER", parse_order}, {"PUBLIC", parse_public},
    {"SECT", parse_sect},
};

static void parse_command(struct mri_parser *mri) {
  struct lexer *lexer = mri->parser.lexer;
  struct str word = lexer_peek_word(lexer, WORD_SYMBOL);
  for (const struct command *command = commands; command != commands + COUNT_OF(commands);
       command++) {
    if (word.size != strlen(command->keyword) ||
        strncasecmp(word.data, command->keyword, word.size) != 0)
      continue;
    lexer->at += word.size;
    command->parse(mri);
    if (!lexer_at_end(lexer))
      lexer_fail_expecting(lexer, "the end of the line");
    return;
  }
  lexer_fail_expecting(lexer, "an MRI command");
}

// Takes a line from `rest`, less any comment that * or ; begins. One that # begins joins the next
// line to this one, and is left for the lexer to skip.
static struct str take_line(struct str *rest) {
  const char *start = rest->data, *end = start + rest->size, *at = start;
  for (bool is_quoted = false; at < end && *at != '\n' && *at != '\r'; at++) {
    is_quoted ^= *at == '"';
    if (!is_quoted && (*at == '*' || *at == ';'))
      break;
    if (!is_quoted && *at == '#') {
      at += str_line_size((struct str){at, end - at});
      if (at == end)
        break;
      at += end - at > 1 && at[0] == '\r' && at[1] == '\n';
    }
  }
  const char *next = at + str_line_size((struct str){at, end - at});
  next += next < end;
  *rest = (struct str){next, end - next};
  return (struct str){start, at - start};
}

// The sections that ORDER lists come first, and then the others as they were first named.
static void add_sections(struct mri_parser *mri) {
  struct script_layout *layout = parser_layout(&mri->parser);
  vec_each (statement, &mri->ordered)
    vec_push(&layout->statements, *statement);
  vec_each (section, &mri->sections) {
    if (mri->has_absolute_list && !section->is_absolute)
      section->statement->output->type = TYPE_NOLOAD;
    if (!section->is_ordered)
      vec_push(&layout->statements, section->statement);
  }
  layout->replaces_default = true;
}

bool script_parse_mri(const struct env *env, const struct script_source *source,
                      struct script *script) {
  struct lexer lexer = lexer_over(env, source);
  struct mri_parser mri = {.parser = {.lexer = &lexer, .arena = env->arena, .script = script}};
  for (struct str rest = source->text; rest.size && !lexer.failed;) {
    struct str line = take_line(&rest);
    lexer.at = line.data;
    lexer.end = line.data + line.size;
    if (!lexer_at_end(&lexer))
      parse_command(&mri);
  }
  add_sections(&mri);
  vec_free(&mri.sections);
  vec_free(&mri.ordered);
  str_map_free(&mri.numbers);
  return !lexer.failed;
}
