// Errors and warnings. They are collected and printed between phases, so that their order does
// not depend on timing. Reporting may run concurrently; the other calls may not.
#pragma once

#include <stdio.h>

#include "base/str.h"

struct diag;

struct diag_settings {
  uint32_t error_limit; // Zero for none.
  bool warnings_are_fatal;
  bool warnings_are_hidden;
  bool uses_color;
};

struct diag *diag_create(struct arena *arena, FILE *stream);
void diag_configure(struct diag *diag, struct diag_settings settings);

// A message is "place: what is wrong; the remedy", with no final newline. Further lines begin
// with two spaces. Control characters are escaped when it is printed.
PRINTF_LIKE(2) void diag_error(struct diag *diag, const char *format, ...);
PRINTF_LIKE(2) void diag_warning(struct diag *diag, const char *format, ...);

// Turns a summary into the full message. It is called only for a message that is printed, outside
// any parallel job. So it may do costly work: a link with a million errors prints only twenty.
typedef const char *diag_elaborator(const void *context, const char *summary);

struct diag_details {
  diag_elaborator *elaborate;
  const void *context; // diag_report() copies it.
  size_t context_size;
  bool is_survivable; // The later phases would still work after this error.
};

// The format gives a summary, by which messages are ordered and told apart.
PRINTF_LIKE(4)
void diag_report(struct diag *diag, bool is_error, struct diag_details details, const char *format,
                 ...);

// How many messages have been printed.
size_t diag_shown_count(const struct diag *diag);

// Messages between these calls come from racing threads; they are put in the order of their text.
void diag_begin_unordered(struct diag *diag);
void diag_end_unordered(struct diag *diag);

// Prints users' text so that it cannot command a terminal. No other thread may use the stream.
void diag_print_escaped(FILE *stream, const char *text);

// Between these calls a survivable error is printed as ever, but fails the link only at the second.
// The messages of the phases that it would have stopped are not shown.
void diag_begin_deferral(struct diag *diag);
void diag_end_deferral(struct diag *diag);

// Whether there has been an error.
bool diag_failed(struct diag *diag);

// Prints what has been collected. Returns whether the link may go on.
bool diag_checkpoint(struct diag *diag);
