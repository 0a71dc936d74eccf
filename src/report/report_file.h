// Where a text report goes.
#pragma once

#include "io/publication.h"

struct report_file {
  FILE *stream;             // NULL if it cannot be written.
  struct report_sink *sink; // NULL for the standard output.
};

// "-" is the standard output. `what` names the report, as in "the map". A file gets its name when
// the link ends. All of these report failures.
struct report_file report_file_request(const struct env *env, struct publication_request request);
struct report_file report_file_open_as(const struct env *env, const char *path, const char *what,
                                       enum publication_role role);
// The same for a report that is kept when the link fails, since it helps to explain why.
struct report_file report_file_open(const struct env *env, const char *path, const char *what);
void report_file_close(const struct env *env, struct report_file file);

// Prints the formatted text and a newline, so that it cannot command a terminal.
PRINTF_LIKE(3) void report_line(const struct env *env, FILE *stream, const char *format, ...);
