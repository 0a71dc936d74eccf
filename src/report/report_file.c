#include "report/report_file.h"

#include <errno.h>

static void complain(const struct env *env, struct report_file file) {
  diag_error(env->diag, "cannot write %s to %s: %s", file.what, file.path, strerror(errno));
}

struct report_file report_file_open(const struct env *env, const char *path, const char *what) {
  if (text_equal(path, "-"))
    return (struct report_file){stdout, "standard output", what};
  struct report_file file = {fopen(path, "w"), path, what};
  if (!file.stream)
    complain(env, file);
  return file;
}

void report_file_close(const struct env *env, struct report_file file) {
  bool has_failed = ferror(file.stream);
  if ((file.stream == stdout ? fflush(stdout) : fclose(file.stream)) != 0 || has_failed)
    complain(env, file);
}

void report_line(const struct env *env, FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diag_print_escaped(stream, text_vformat(env->arena, format, arguments));
  va_end(arguments);
  fputc('\n', stream);
}
