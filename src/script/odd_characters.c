#include "script/odd_characters.h"

static const struct odd_range {
  uint32_t first, last;
  enum oddity oddity;
  const char *description;
} odd_ranges[] = {
    // The first three are Windows-1252's, and are control characters in Unicode.
    {0x85, 0x85, ODD_LOOKALIKE, "an ellipsis"},
    {0x91, 0x94, ODD_LOOKALIKE, "a curly quote"},
    {0x96, 0x97, ODD_LOOKALIKE, "a dash"},
    {0xa0, 0xa0, ODD_BLANK, NULL},
    {0xab, 0xab, ODD_LOOKALIKE, "an angle quote"},
    {0xad, 0xad, ODD_INVISIBLE, "a soft hyphen"},
    {0xbb, 0xbb, ODD_LOOKALIKE, "an angle quote"},
    {0x34f, 0x34f, ODD_INVISIBLE, "an invisible joiner"},
    {0x37e, 0x37e, ODD_LOOKALIKE, "a Greek question mark"},
    {0x61c, 0x61c, ODD_INVISIBLE, "an invisible mark of direction"},
    {0x115f, 0x1160, ODD_INVISIBLE, "an invisible filler"},
    {0x1680, 0x1680, ODD_BLANK, NULL},
    {0x180b, 0x180d, ODD_INVISIBLE, "an invisible variation selector"},
    {0x180e, 0x180e, ODD_INVISIBLE, "a zero-width space"},
    {0x2000, 0x200a, ODD_BLANK, NULL},
    {0x200b, 0x200b, ODD_INVISIBLE, "a zero-width space"},
    {0x200c, 0x200d, ODD_INVISIBLE, "an invisible joiner"},
    {0x200e, 0x200f, ODD_INVISIBLE, "an invisible mark of direction"},
    {0x2010, 0x2015, ODD_LOOKALIKE, "a dash"},
    {0x2018, 0x201f, ODD_LOOKALIKE, "a curly quote"},
    {0x2026, 0x2026, ODD_LOOKALIKE, "an ellipsis"},
    {0x2028, 0x2029, ODD_BLANK, NULL},
    {0x202a, 0x202e, ODD_INVISIBLE, "an invisible mark of direction"},
    {0x202f, 0x202f, ODD_BLANK, NULL},
    {0x205f, 0x205f, ODD_BLANK, NULL},
    {0x2060, 0x2064, ODD_INVISIBLE, "an invisible joiner"},
    {0x2066, 0x206f, ODD_INVISIBLE, "an invisible mark of direction"},
    {0x2212, 0x2212, ODD_LOOKALIKE, "a minus sign"},
    {0x2217, 0x2217, ODD_LOOKALIKE, "a mathematical asterisk"},
    {0x2800, 0x2800, ODD_INVISIBLE, "a blank Braille pattern"},
    {0x3000, 0x3000, ODD_BLANK, NULL},
    {0x3001, 0x3002, ODD_LOOKALIKE, "full-width punctuation"},
    {0x3164, 0x3164, ODD_INVISIBLE, "an invisible filler"},
    {0xfe00, 0xfe0f, ODD_INVISIBLE, "an invisible variation selector"},
    {0xfeff, 0xfeff, ODD_INVISIBLE, "a byte order mark"},
    {0xff01, 0xff5e, ODD_LOOKALIKE, "a full-width form of an ASCII character"},
    {0xffa0, 0xffa0, ODD_INVISIBLE, "an invisible filler"},
    {0xfff9, 0xfffc, ODD_INVISIBLE, "an invisible mark of rich text"},
    {0xfffd, 0xfffd, ODD_LOOKALIKE, "the mark of a character that an editor lost"},
    {0xe0000, 0xe0fff, ODD_INVISIBLE, "an invisible tag or variation selector"},
};

// Reads UTF-8, or else one byte.
static struct odd_character decode(struct str text) {
  const uint8_t *bytes = (const uint8_t *)text.data;
  struct odd_character byte = {.size = 1, .code = bytes[0]};
  size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  if (bytes[0] < 0xc2 || size > text.size)
    return byte;
  uint32_t code = bytes[0] & 0x7f >> size;
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return byte;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  return (struct odd_character){.size = size, .code = code};
}

struct odd_character odd_character_at(struct str text) {
  struct odd_character found = decode(text);
  for (size_t i = 0; i < COUNT_OF(odd_ranges) && odd_ranges[i].first <= found.code; i++) {
    if (found.code <= odd_ranges[i].last) {
      found.oddity = odd_ranges[i].oddity;
      found.description = odd_ranges[i].description;
    }
  }
  return found;
}
