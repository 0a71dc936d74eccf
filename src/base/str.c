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

void text_split(struct arena *arena, const char *text, const char *separators, text_vec *pieces) {
  while (*(text += strspn(text, separators))) {
    size_t size = strcspn(text, separators);
    vec_push(pieces, str_to_text(arena, (struct str){text, size}));
    text += size;
  }
}

size_t str_line_size(struct str text) {
  size_t size = 0;
  while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r')
    size++;
  return size;
}

bool str_next_entry(struct str *rest, struct str *entry) {
  while (rest->size) {
    const char *begin = rest->data, *end = begin + min_u64(str_line_size(*rest) + 1, rest->size);
    *rest = (struct str){end, rest->size - (size_t)(end - begin)};
    while (begin < end && isspace((unsigned char)*begin))
      begin++;
    while (begin < end && isspace((unsigned char)end[-1]))
      end--;
    *entry = (struct str){begin, (size_t)(end - begin)};
    if (entry->size && *begin != '#')
      return true;
  }
  return false;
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
