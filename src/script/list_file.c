#include "script/list_file.h"

#include <ctype.h>

#include "script/odd_characters.h"

static struct str trim(struct str line) {
  const char *begin = NULL, *end = NULL;
  for (size_t at = 0; at < line.size;) {
    struct odd_character character = odd_character_at((struct str){line.data + at, line.size - at});
    bool is_seen = character.oddity != ODD_BLANK && character.oddity != ODD_INVISIBLE &&
                   !isspace((unsigned char)line.data[at]);
    if (is_seen && !begin)
      begin = line.data + at;
    at += character.size;
    if (is_seen)
      end = line.data + at;
  }
  return (struct str){begin, begin ? (size_t)(end - begin) : 0};
}

bool list_file_next(struct str *rest, struct str *entry) {
  while (str_next_entry(rest, entry)) {
    if ((*entry->data | entry->data[entry->size - 1]) & 0x80)
      *entry = trim(*entry);
    if (entry->size && *entry->data != '#')
      return true;
  }
  return false;
}
