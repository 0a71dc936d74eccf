// Which files a link read, for --reproduce and --dependency-file, and where a link that repeats it
// finds its copies.
#pragma once

#include "base/vec.h"
#include "io/mapped_file.h"

struct logged_file {
  const struct mapped_file *file;
  const struct logged_file *next;
};

struct input_log {
  const char *directory; // The working directory of the original link.
  bool is_replay;        // Inputs lie under the present directory, at their original full paths.
  const struct logged_file *last; // In no particular order. Release publishes the entries.
};

// May run concurrently.
void input_log_add(const struct env *env, const struct mapped_file *file);

typedef VEC(struct mapped_file) logged_file_vec;

// In the order of their paths, a file as often as it was opened. Free the vector.
logged_file_vec input_log_list(const struct input_log *log);

// The name of a file's copy: its full path without the first slash, and without dots for folders.
const char *input_log_copy_name(const struct env *env, const char *path);

// What to give the system for the input that the link knows as `path`.
static inline const char *input_log_locate(const struct env *env, const char *path) {
  return env->log && env->log->is_replay ? input_log_copy_name(env, path) : path;
}
