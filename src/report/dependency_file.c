#include "report/dependency_file.h"

#include "io/input_log.h"
#include "options/options.h"
#include "report/report_file.h"

// Backslashes stand for themselves, except before a character that one would escape.
static void print_path(FILE *stream, const char *path) {
  size_t backslash_count = 0;
  for (; *path; path++) {
    for (size_t i = 0; strchr(" \t#:", *path) && i <= backslash_count; i++)
      fputc('\\', stream);
    if (*path == '$')
      fputc('$', stream);
    fputc(*path, stream);
    backslash_count = *path == '\\' ? backslash_count + 1 : 0;
  }
}

// For these, there is no escape that make and ninja share.
static bool check_path(const struct env *env, const char *path) {
  size_t size = strlen(path);
  if (!strpbrk(path, "\n\r;") && (!size || path[size - 1] != '\\'))
    return true;
  diag_error(env->diag, "--dependency-file: a makefile cannot name '%s'; rename it", path);
  return false;
}

static void print_rules(FILE *stream, const char *output_path, const text_vec *paths) {
  print_path(stream, output_path);
  fputc(':', stream);
  vec_each (path, paths) {
    fputs(" \\\n  ", stream);
    print_path(stream, *path);
  }
  fputc('\n', stream);
  // With a rule of its own, an input that is later removed does not stop make.
  vec_each (path, paths) {
    fputc('\n', stream);
    print_path(stream, *path);
    fputs(":\n", stream);
  }
}

void dependency_file_write(const struct env *env, const char *output_path) {
  if (!env->options->dependency_path || diag_failed(env->diag))
    return;
  logged_file_vec files = input_log_list(env->log);
  text_vec paths = {0};
  vec_each (file, &files)
    if (file == files.items || !text_equal(file[-1].path, file->path))
      vec_push(&paths, file->path);
  bool can_name = check_path(env, output_path);
  vec_each (path, &paths)
    can_name &= check_path(env, *path);
  struct report_file file = {0};
  if (can_name)
    file = report_file_open(env, env->options->dependency_path, "the dependencies");
  if (file.stream) {
    print_rules(file.stream, output_path, &paths);
    report_file_close(env, file);
  }
  vec_free(&paths);
  vec_free(&files);
}
