#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SHOWN = 3 };

static const struct {
  const char *name, *meaning;
} rules[] = {
#define RULE(identifier, name, meaning) {name, meaning},
#include "rules.def"
#undef RULE
};

void report_list_rules(void) {
  for (int rule = 0; rule < RULE_COUNT; rule++)
    printf("%-19s %s\n", rules[rule].name, rules[rule].meaning);
}

bool report_waive(struct report *report, const char *name) {
  for (int rule = 0; rule < RULE_COUNT; rule++)
    if (strcmp(rules[rule].name, name) == 0)
      return report->is_waived[rule] = true;
  return false;
}

bool report_complain(struct report *report, enum rule rule, const char *format, ...) {
  if (report->is_waived[rule] || report->counts[rule]++ >= MOST_SHOWN)
    return false;
  char text[300];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  // Names come from the file, and may hold anything.
  for (char *at = text; *at; at++)
    if ((unsigned char)*at < ' ' || *at == '\x7f')
      *at = '?';
  printf("%s: %s: %s\n", report->path, rules[rule].name, text);
  return false;
}

bool report_is_clean(const struct report *report) {
  for (int rule = 0; rule < RULE_COUNT; rule++)
    if (report->counts[rule])
      return false;
  return true;
}
