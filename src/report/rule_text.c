// An input section description as GNU ld's map spells it: in one form, however it was written, and
// without KEEP and INPUT_SECTION_FLAGS.
#include "report/listing.h"

static void print_file_pattern(FILE *stream, const struct file_pattern *pattern) {
  if (pattern->archive) {
    diag_print_escaped(stream, pattern->archive);
    fputc(':', stream);
  }
  diag_print_escaped(stream, pattern->file);
}

// Prints what comes before a pattern. Returns how many parentheses that opened.
static int print_modifiers(FILE *stream, struct sort_order order,
                           const struct file_pattern *excluded) {
  static const char *const keywords[] = {[SORT_NONE] = "SORT_NONE",
                                         [SORT_NAME] = "SORT_BY_NAME",
                                         [SORT_ALIGNMENT] = "SORT_BY_ALIGNMENT",
                                         [SORT_INIT_PRIORITY] = "SORT_BY_INIT_PRIORITY"};
  int key_count = 0;
  for (; key_count < (int)COUNT_OF(order.keys) && order.keys[key_count]; key_count++)
    fprintf(stream, "%s(", keywords[order.keys[key_count]]);
  if (order.is_reversed)
    fputs("REVERSE(", stream);
  if (excluded)
    fputs("EXCLUDE_FILE(", stream);
  for (; excluded; excluded = excluded->next) {
    print_file_pattern(stream, excluded);
    fputs(excluded->next ? " " : ") ", stream);
  }
  return key_count + order.is_reversed;
}

void listing_rule(FILE *stream, const struct input_rule *rule) {
  fputc(' ', stream);
  if (rule->used_class_name) {
    fputs("CLASS(", stream);
    diag_print_escaped(stream, rule->used_class_name);
    fputs(")\n", stream);
    return;
  }
  int open_count = print_modifiers(stream, rule->file_order, rule->excluded);
  print_file_pattern(stream, rule->file);
  fprintf(stream, "%.*s(", open_count, ")))");
  for (const struct section_pattern *pattern = rule->patterns; pattern; pattern = pattern->next) {
    open_count = print_modifiers(stream, pattern->order, pattern->excluded);
    diag_print_escaped(stream, pattern->glob);
    fprintf(stream, "%.*s%s", open_count, ")))", pattern->next ? " " : "");
  }
  fputs(")\n", stream);
}
