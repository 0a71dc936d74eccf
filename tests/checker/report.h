// The rules, and the complaints about one file.
#pragma once

#include <stdbool.h>

enum rule {
#define RULE(identifier, name, meaning) RULE_##identifier,
#include "rules.def"
#undef RULE
  RULE_COUNT
};

struct report {
  const char *path;
  bool is_waived[RULE_COUNT];
  unsigned long counts[RULE_COUNT];
};

void report_list_rules(void);

// False if no rule has that name.
bool report_waive(struct report *report, const char *name);

// Prints "PATH: RULE: TEXT" for the first few complaints under each rule. Returns false.
__attribute__((format(printf, 3, 4))) bool report_complain(struct report *report, enum rule rule,
                                                           const char *format, ...);

bool report_is_clean(const struct report *report);
