#include "base/str.h"

#include <ctype.h>
#include <stdio.h>

const char *str_to_text(struct arena *arena, struct str string) {
  char *text = arena_array(arena, char, string.size + 1);
  return string.size ? memcpy(text, string.data, string.size) : text;
}

const char *text_vformat(struct arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  size_t size = length < 0 ? 1 : (size_t)length + 1;
  char *text = arena_array(arena, char, size);
  vsnprintf(text, size, format, arguments);
  return text;
}

const char *text_format(struct arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = text_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

const char *text_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool text_is_identifier(const char *text) {
  if (!*text || isdigit((unsigned char)*text))
    return false;
  while (isalnum((unsigned char)*text) || *text == '_')
    text++;
  return !*text;
}
