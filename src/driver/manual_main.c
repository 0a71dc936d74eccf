// Makes the manual page while skald is built: copies its prose, and puts the option table in the
// place of the line @OPTIONS@.
#include <stdio.h>
#include <stdlib.h>

#include "options/refusals.h"
#include "options/table.h"

// As one line that roff cannot take for a request. An option's hyphens must be minus signs.
static void print_line(FILE *out, const char *font, const char *line) {
  fprintf(out, "\\&\\f%s", font);
  for (const char *text = line; *text; text++) {
    // A search for "-z keyword" must find it on one line.
    bool is_tied = text - line >= 2 && text_after(text - 2, "-z ");
    if (*text == '-' || *text == '\\' || is_tied)
      fputc('\\', out);
    fputc(*text, out);
    if (*text == '|')
      fputs("\\:", out);
  }
  fputs("\\fR\n", out);
}

static void print_entry(FILE *out, const char *names, const char *text) {
  fputs(".TP\n", out);
  print_line(out, "B", names);
  print_line(out, "R", text);
}

static void print_options(FILE *out) {
  for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
    if (row->syntax)
      print_entry(out, row->syntax, row->help);
    else
      fprintf(out, ".SS \"%s\"\n", row->help);
  }
  fputs(".SS Refused\n", out);
  for (const struct refusal *refusal = refusals; refusal < refusals + refusal_count; refusal++)
    print_entry(out, refusal->names, refusal->advice);
}

static FILE *open_or_exit(const char *path, const char *mode) {
  FILE *stream = fopen(path, mode);
  if (!stream) {
    perror(path);
    exit(1);
  }
  return stream;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: make-manual PROSE PAGE\n", stderr);
    return 1;
  }
  FILE *in = open_or_exit(argv[1], "r"), *out = open_or_exit(argv[2], "w");
  for (char line[BUFSIZ]; fgets(line, sizeof line, in);) {
    if (text_after(line, "@OPTIONS@"))
      print_options(out);
    else
      fputs(line, out);
  }
  return fclose(in) | fclose(out) ? 1 : 0;
}
