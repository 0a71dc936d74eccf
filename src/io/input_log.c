#include "io/input_log.h"

#include <stdlib.h>

#include "base/atomic.h"

void input_log_add(const struct env *env, const struct mapped_file *file) {
  struct logged_file *entry = arena_new(env->arena, struct logged_file);
  *entry = (struct logged_file){file, relaxed_load(&env->log->last)};
  while (!__atomic_compare_exchange_n(&env->log->last, &entry->next, entry, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(((const struct mapped_file *)a)->path, ((const struct mapped_file *)b)->path);
}

logged_file_vec input_log_list(const struct input_log *log) {
  logged_file_vec files = {0};
  for (const struct logged_file *entry = log->last; entry; entry = entry->next)
    vec_push(&files, *entry->file);
  if (files.count)
    qsort(files.items, files.count, sizeof *files.items, compare_paths);
  return files;
}

const char *input_log_copy_name(const struct env *env, const char *path) {
  if (path[0] != '/')
    path = text_format(env->arena, "%s/%s", env->log->directory, path);
  // The directory, as --replay gives it, may lack the first slash.
  char *name = arena_array(env->arena, char, strlen(path) + sizeof "/"), *end = name;
  while (*(path += strspn(path, "/"))) {
    struct str part = {path, strcspn(path, "/")};
    path += part.size;
    if (str_equal(part, STR("..")))
      while (end > name && *--end != '/') {
      }
    else if (!str_equal(part, STR(".")))
      end = mempcpy(mempcpy(end, "/", 1), part.data, part.size);
  }
  *end = '\0';
  return end == name ? "." : name + 1;
}
