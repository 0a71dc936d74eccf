// --dependency-file: a rule for make or ninja that names every file that the link read.
#include <glob.h>

#include "io/input_log.h"
#include "report/report_file.h"
#include "report/reports.h"

// make and ninja share only the escapes of white space, #, : and $. The others below are make's
// alone, and are used only where make would misread the path. ninja then finds no such file, and
// so errs on the side of linking again.
enum place { PLACE_TARGET, PLACE_FIRST_PREREQUISITE, PLACE_LATER_PREREQUISITE };

// make takes a path with a bracket as a glob, unless that matches nothing.
static bool is_misread_as_glob(const char *path) {
  glob_t matches;
  if (!strchr(path, '[') || glob(path, GLOB_NOSORT, NULL, &matches) != 0)
    return false;
  globfree(&matches);
  return true;
}

// Backslashes stand for themselves, except before a character that one would escape.
static void print_path(FILE *stream, const char *path, enum place place) {
  const char *special = place == PLACE_TARGET ? " \t#:%" : " \t#:|";
  bool escapes_brackets = is_misread_as_glob(path);
  size_t backslash_count = 0;
  for (; *path; path++) {
    bool is_special = strchr(special, *path) || (*path == '[' && escapes_brackets);
    for (size_t i = 0; is_special && i <= backslash_count; i++)
      fputc('\\', stream);
    if (*path == '$')
      fputs("$$", stream);
    else if (*path == '=' && place != PLACE_LATER_PREREQUISITE)
      fputs("$(strip =)", stream); // Or the line would assign to a variable.
    else
      fputc(*path, stream);
    backslash_count = *path == '\\' ? backslash_count + 1 : 0;
  }
}

// In "&:" the & would be part of the separator.
static void print_target(FILE *stream, const char *path) {
  print_path(stream, path, PLACE_TARGET);
  fputs(*path && path[strlen(path) - 1] == '&' ? " :" : ":", stream);
}

// make and ninja share no escape for a newline, a semicolon or a final backslash.
static bool check_path(const struct env *env, const char *path) {
  size_t size = strlen(path);
  if (!strpbrk(path, "\n\r;") && (!size || path[size - 1] != '\\'))
    return true;
  diag_error(env->diag, "--dependency-file: a makefile cannot name '%s'; rename it", path);
  return false;
}

static void print_prerequisite(FILE *stream, const char *path, enum place place) {
  fputs(" \\\n  ", stream);
  print_path(stream, path, place);
}

static void print_rules(FILE *stream, const char *output_path, const text_vec *paths) {
  print_target(stream, output_path);
  // A path with no "=" goes first, since after it make needs no escape for "=".
  const char *const *first = NULL;
  vec_each (path, paths)
    if (!first && !strchr(*path, '='))
      first = path;
  if (first)
    print_prerequisite(stream, *first, PLACE_FIRST_PREREQUISITE);
  vec_each (path, paths)
    if (path != first)
      print_prerequisite(stream, *path,
                         first ? PLACE_LATER_PREREQUISITE : PLACE_FIRST_PREREQUISITE);
  fputc('\n', stream);
  // With a rule of its own, an input that is later removed does not stop make. But ninja refuses a
  // target that is not spelt as the prerequisite was.
  vec_each (path, paths) {
    if (strpbrk(*path, "=%|"))
      continue;
    fputc('\n', stream);
    print_target(stream, *path);
    fputc('\n', stream);
  }
}

void dependency_file_write(const struct env *env) {
  const char *output_path = env->options->output.path;
  if (!env->run->dependency_path || diag_failed(env->diag))
    return;
  logged_file_vec files = input_log_list(env->log);
  text_vec paths = {0};
  // A file that the link replaces would always be newer than the output.
  const char *renewed_path = env->log->renewed ? env->log->renewed->path : NULL;
  vec_each (file, &files)
    if (file->path != renewed_path &&
        (file == files.items || !text_equal(file[-1].path, file->path)))
      vec_push(&paths, file->path);
  bool can_name = check_path(env, output_path);
  vec_each (path, &paths)
    can_name &= check_path(env, *path);
  struct report_file file = {0};
  if (can_name)
    file = report_file_open_as(env, env->run->dependency_path, "the dependency file",
                               PUBLICATION_COMPANION);
  if (file.stream) {
    print_rules(file.stream, output_path, &paths);
    report_file_close(env, file);
  }
  vec_free(&paths);
  vec_free(&files);
}
