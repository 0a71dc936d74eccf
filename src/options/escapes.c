#include "options/escapes.h"

#include <ctype.h>
#include <stdlib.h>

// Returns what follows the first character or escape of `text`.
static const char *decode_one(const char *text, char *character) {
  static const struct {
    const char *escape;
    char character;
  } named[] = {{"%[comma]", ','},
               {"%[lbrace]", '{'},
               {"%[rbrace]", '}'},
               {"%[quot]", '"'},
               {"%[space]", ' '}};
  for (size_t i = 0; i < COUNT_OF(named); i++) {
    *character = named[i].character;
    if (text_after(text, named[i].escape))
      return text_after(text, named[i].escape);
  }
  bool is_code = *text == '%' && isxdigit((unsigned char)text[1]) &&
                 isxdigit((unsigned char)text[2]) && !text_after(text, "%00");
  *character = (char)(is_code ? strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : *text);
  return text + (is_code ? 3 : 1);
}

const char *escapes_decode(struct arena *arena, const char *text) {
  char *decoded = arena_array(arena, char, strlen(text) + 1);
  for (char *out = decoded; *text; out++)
    text = decode_one(text, out);
  return decoded;
}
