#include "arch/riscv/isa.h"

#include <ctype.h>

// No real machine comes near this, and it keeps the work small.
enum { EXTENSION_LIMIT = 1024 };

static unsigned letter_rank(char letter) {
  static const char order[] = "iemafdqlcbkjtpvnh";
  const char *found = strchr(order, letter);
  return found ? (unsigned)(found - order) : sizeof order + (unsigned char)letter;
}

// Single letters, then Z extensions in the order of their second letters, then S, then X.
static unsigned rank_of(struct str name) {
  enum { GROUP = 512 };
  if (name.size == 1)
    return letter_rank(name.data[0]);
  if (name.data[0] == 'z')
    return GROUP + letter_rank(name.data[1]);
  return name.data[0] == 's' ? 2 * GROUP : 3 * GROUP;
}

static int compare_names(struct str a, struct str b) {
  if (rank_of(a) != rank_of(b))
    return rank_of(a) < rank_of(b) ? -1 : 1;
  int order = memcmp(a.data, b.data, min_u64(a.size, b.size));
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

static void insert(riscv_isa *isa, struct isa_extension extension) {
  size_t at = 0;
  while (at < isa->count && compare_names(isa->items[at].name, extension.name) < 0)
    at++;
  if (at == isa->count || !str_equal(isa->items[at].name, extension.name)) {
    (void)vec_extend(isa, 1);
    memmove(&isa->items[at + 1], &isa->items[at], (isa->count - 1 - at) * sizeof extension);
    isa->items[at] = extension;
    return;
  }
  struct isa_extension *kept = &isa->items[at];
  if (!kept->has_version || extension.major > kept->major ||
      (extension.major == kept->major && extension.minor > kept->minor))
    *kept = extension;
}

static bool is_digit(char c) {
  return isdigit((unsigned char)c);
}

static const char *read_number(const char *text, uint32_t *number) {
  for (; is_digit(*text); text++)
    *number = *number * 10 + (uint32_t)(*text - '0');
  return text;
}

// A long name may hold digits, as zvl128b does, but does not end in one.
static size_t name_size(const char *text) {
  if (!strchr("zsx", *text))
    return 1;
  const char *end = text + strcspn(text, "_"), *token_end = end;
  while (is_digit(end[-1]))
    end--;
  if (end < token_end && end[-1] == 'p' && is_digit(end[-2]))
    for (end--; is_digit(end[-1]);)
      end--;
  return (size_t)(end - text);
}

bool riscv_isa_add(riscv_isa *isa, const char *prefix, const char *text) {
  text = text_after(text, prefix);
  if (!text || (*text != 'i' && *text != 'e'))
    return false;
  while (*text) {
    if (!islower((unsigned char)*text) || isa->count == EXTENSION_LIMIT)
      return false;
    struct isa_extension extension = {.name = {text, name_size(text)}};
    text += extension.name.size;
    extension.has_version = is_digit(*text);
    text = read_number(text, &extension.major);
    if (extension.has_version && text[0] == 'p' && is_digit(text[1]))
      text = read_number(text + 1, &extension.minor);
    insert(isa, extension);
    text += *text == '_';
  }
  return true;
}

bool riscv_isa_has(const riscv_isa *isa, const char *name) {
  vec_each (extension, isa)
    if (str_equal(extension->name, str_from(name)))
      return true;
  return false;
}

const char *riscv_isa_text(struct arena *arena, const char *prefix, const riscv_isa *isa) {
  const char *text = prefix, *separator = "";
  vec_each (extension, isa) {
    // E is a subset of I.
    if (*separator && str_equal(extension->name, STR("e")))
      continue;
    const char *version = extension->has_version
                              ? text_format(arena, "%up%u", extension->major, extension->minor)
                              : "";
    text = text_format(arena, "%s%s%.*s%s", text, separator, STR_ARGS(extension->name), version);
    separator = "_";
  }
  return text;
}
