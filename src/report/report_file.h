// Where a text report goes.
#pragma once

#include "base/env.h"

struct report_file {
  FILE *stream; // NULL if it cannot be written.
  const char *path, *what;
};

// "-" is the standard output. `what` names the report, as in "the map". Both report failures.
struct report_file report_file_open(const struct env *env, const char *path, const char *what);
void report_file_close(const struct env *env, struct report_file file);

// Prints the formatted text and a newline, so that it cannot command a terminal.
PRINTF_LIKE(3) void report_line(const struct env *env, FILE *stream, const char *format, ...);
