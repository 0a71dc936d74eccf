#include "report/json.h"

#include <nettle/base16.h>

// The size of the UTF-8 sequence at `at`, or 0 if it is cut short, overlong, a surrogate or too
// large.
static size_t sequence_size(const uint8_t *at, size_t left) {
  if (at[0] < 0x80)
    return 1;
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

// Returns whether the text is valid UTF-8.
static bool print_string(FILE *stream, struct str text) {
  bool is_valid = true;
  putc_unlocked('"', stream);
  for (size_t i = 0, size; i < text.size; i += size ? size : 1) {
    const uint8_t *at = (const uint8_t *)text.data + i;
    size = sequence_size(at, text.size - i);
    is_valid &= size > 0;
    if (!size)
      fputs("\\ufffd", stream);
    else if (*at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0))
      fprintf(stream, "\\u%04x", at[size - 1]);
    else if (*at == '"' || *at == '\\')
      fprintf(stream, "\\%c", *at);
    else if (size == 1)
      putc_unlocked(*at, stream);
    else
      fwrite(at, 1, size, stream);
  }
  putc_unlocked('"', stream);
  return is_valid;
}

void json_print_field(FILE *stream, const char *key, const char *text) {
  fprintf(stream, "\"%s\":%s", key, text ? "" : "null");
  if (!text || print_string(stream, str_from(text)))
    return;
  fprintf(stream, ",\"%s_hex\":\"", key);
  for (char digits[2]; *text; text++) {
    base16_encode_single(digits, (uint8_t)*text);
    fwrite(digits, 1, sizeof digits, stream);
  }
  putc_unlocked('"', stream);
}

void json_make_valid(byte_vec *out, struct str text) {
  for (size_t i = 0, size; i < text.size; i += size ? size : 1) {
    size = sequence_size((const uint8_t *)text.data + i, text.size - i);
    struct str character = size ? (struct str){text.data + i, size} : STR("\xef\xbf\xbd");
    vec_add_bytes(out, character.data, character.size);
  }
}
