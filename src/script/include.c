// Lists of items, any of which INCLUDE may replace by those of another file.
#include <errno.h>

#include "io/mapped_file.h"
#include "script/parser.h"

// The second limit stops a few files that each include the next many times.
enum { INCLUSION_DEPTH_LIMIT = 32, INCLUSION_COUNT_LIMIT = 10000 };

struct inclusion {
  const struct mapped_file *file;
  const struct inclusion *outer;
  unsigned depth;
};

static const struct mapped_file *open_in(const struct env *env, const text_vec *dirs,
                                         const char *name) {
  const struct mapped_file *file = NULL;
  for (size_t i = 0; dirs && i < dirs->count && !file; i++)
    file = mapped_file_open(env, text_format(env->arena, "%s/%s", dirs->items[i], name));
  return file;
}

static const struct mapped_file *find_file(struct parser *parser, const char *name,
                                           struct script_place place) {
  const struct env *env = parser->lexer->env;
  const struct mapped_file *file = mapped_file_open(env, name);
  int error = errno;
  if (!file && name[0] != '/') {
    const char *includer = parser->lexer->source->path;
    int dir_size = (int)(text_base_name(includer) - includer);
    file = open_in(env, parser->search_dirs, name);
    if (!file)
      file = open_in(env, &parser->script->search_dirs, name);
    if (!file)
      file = mapped_file_open(env, text_format(env->arena, "%.*s%s", dir_size, includer, name));
  }
  if (!file)
    lexer_fail(parser->lexer, place, "cannot open %s: %s", name, strerror(error));
  return file;
}

static bool may_include(struct parser *parser, const struct inclusion *inclusion,
                        struct script_place place) {
  const struct mapped_file *file = inclusion->file;
  for (const struct inclusion *outer = inclusion->outer; outer; outer = outer->outer)
    if (outer->file->device == file->device && outer->file->inode == file->inode)
      lexer_fail(parser->lexer, place, "%s includes itself", file->path);
  if (inclusion->depth > INCLUSION_DEPTH_LIMIT)
    lexer_fail(parser->lexer, place, "INCLUDE may nest at most %d deep", INCLUSION_DEPTH_LIMIT);
  if (++parser->inclusion_count > INCLUSION_COUNT_LIMIT)
    lexer_fail(parser->lexer, place, "a script may include at most %d files",
               INCLUSION_COUNT_LIMIT);
  return !parser->lexer->failed;
}

static void include(struct parser *parser, item_parser *parse_item, void *context) {
  struct lexer *outer = parser->lexer;
  struct script_place place = lexer_place(outer);
  const char *name = lexer_name(outer, WORD_PATH, "a file name");
  struct inclusion inclusion = {outer->failed ? NULL : find_file(parser, name, place),
                                parser->inclusion,
                                parser->inclusion ? parser->inclusion->depth + 1 : 1};
  if (!inclusion.file || !may_include(parser, &inclusion, place))
    return;
  struct script_source source = {.path = inclusion.file->path, .position = outer->source->position};
  if (!mapped_file_text(outer->env, inclusion.file, &source.text)) {
    lexer_stop(outer);
    return;
  }

  struct lexer inner = lexer_over(outer->env, &source);
  parser->lexer = &inner;
  parser->inclusion = &inclusion;
  parse_items(parser, NULL, parse_item, context);
  parser->inclusion = inclusion.outer;
  parser->lexer = outer;
  if (inner.failed)
    lexer_stop(outer);
}

void parse_items(struct parser *parser, const char *closer, item_parser *parse_item,
                 void *context) {
  struct lexer *lexer = parser->lexer;
  while (closer ? lexer_list_continues(lexer, closer) : !lexer_at_end(lexer)) {
    if (lexer_accept_keyword(lexer, "INCLUDE"))
      include(parser, parse_item, context);
    else if (!lexer_accept(lexer, ";") && !lexer_accept(lexer, ","))
      parse_item(parser, context);
  }
}
