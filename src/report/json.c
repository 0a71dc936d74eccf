#include "report/json.h"

// The size of the UTF-8 sequence at `at`, or 0 if it is cut short, overlong, a surrogate or too
// large.
static size_t sequence_size(const uint8_t *at, size_t left) {
  size_t size = at[0] < 0xc2 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : at[0] < 0xf5 ? 4 : 0;
  if (!size || size > left)
    return 0;
  uint8_t least = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
  uint8_t most = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
  for (size_t i = 1; i < size; i++, least = 0x80, most = 0xbf)
    if (at[i] < least || at[i] > most)
      return 0;
  return size;
}

// Returns how many bytes it used.
static size_t print_beyond_ascii(FILE *stream, const uint8_t *at, size_t left) {
  size_t size = sequence_size(at, left);
  if (!size)
    fputs("\\ufffd", stream);
  else if (at[0] == 0xc2 && at[1] < 0xa0)
    fprintf(stream, "\\u%04x", at[1]);
  else
    fwrite(at, 1, size, stream);
  return size ? size : 1;
}

void json_print_string(FILE *stream, struct str text) {
  const uint8_t *bytes = (const uint8_t *)text.data;
  putc_unlocked('"', stream);
  for (size_t i = 0; i < text.size;) {
    if (bytes[i] >= 0x80) {
      i += print_beyond_ascii(stream, bytes + i, text.size - i);
      continue;
    }
    uint8_t byte = bytes[i++];
    // Only "</" and "<!" mean anything in a script element, and C++ names are full of other "<".
    bool is_markup = byte == '<' && i < text.size && (bytes[i] == '/' || bytes[i] == '!');
    if (byte < ' ' || byte == 0x7f || is_markup)
      fprintf(stream, "\\u%04x", byte);
    else if (byte == '"' || byte == '\\')
      fprintf(stream, "\\%c", byte);
    else
      putc_unlocked(byte, stream);
  }
  putc_unlocked('"', stream);
}
