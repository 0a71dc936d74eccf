// The forms in which a size sheet is written.
#pragma once

#include "report/size/sheet.h"

void size_print_json(const struct env *env, const struct size_sheet *sheet, FILE *stream);
void size_print_page(const struct env *env, const struct size_sheet *sheet, FILE *stream);
void size_print_summary(const struct env *env, const struct size_sheet *sheet, FILE *stream);

// The JSON as the page wants it. It also has what only the base has. An item is a list: its kind's
// number, `size`, and with a base `base_size`. Items' names are left out.
void size_print_outline(const struct env *env, const struct size_sheet *sheet, FILE *stream);

// Indented lines for a message: what grew in an output section, and unless that explains `excess`
// bytes, what takes most of it.
void size_print_causes(const struct env *env, const struct size_sheet *sheet,
                       const char *section_name, uint64_t excess, FILE *stream);

// With commas between the thousands.
const char *size_format_bytes(const struct env *env, uint64_t size);

// What one of the calls above printed.
struct size_printout {
  FILE *stream;
  char *text; // Valid once it is closed. For free().
  size_t size;
};

void size_printout_open(struct size_printout *printout);
void size_printout_close(struct size_printout *printout);
