// Which files a link has read: so that it reads none twice, overwrites none, notices if one
// changes, and can list them. Under --replay, it also finds the copies that --reproduce made.
#pragma once

#include <pthread.h>
#include <sys/stat.h>

#include "io/mapped_file.h"

// One version of one regular file, under whatever names.
struct logged_contents {
  struct stat status;
  pthread_mutex_t lock;    // Guards `file`.
  struct mapped_file file; // Without a path. Its data are NULL until it has been loaded.
  struct logged_contents *_Atomic children[4]; // In a trie of hashes.
};

struct logged_file {
  const struct mapped_file *file;
  const char *located_path;
  const struct logged_file *next;
};

// A path that the link looked at, but whose bytes it did not read.
struct glance {
  const char *path;
  const struct stat *status; // NULL if nothing was there.
  const struct glance *next;
};

struct input_log {
  // Under --replay, the working directory of the original link. Inputs then lie under the present
  // directory, at their original full paths.
  const char *replay_directory;
  const struct logged_file *_Atomic last;       // In no particular order.
  const struct logged_file *last_response_file; // It and all its `next` are response files.
  struct logged_contents *_Atomic contents;
  // The one input that the link may replace, or NULL: the base of a size report that has its name.
  const struct mapped_file *renewed;
  bool notes_glances; // For a relink, to which a file that appears is a change too.
  const struct glance *_Atomic last_glance;
};

// These three may run concurrently.
struct logged_contents *input_log_contents(const struct env *env, const struct stat *status);
void input_log_add(const struct env *env, const struct mapped_file *file);
// Call it before a directory is listed, or after a file could not be opened.
void input_log_glance(const struct env *env, const char *path, bool is_missing);

// The regular file that `path` leads to, if the link has read it and must keep it. Else NULL.
const struct mapped_file *input_log_find(const struct input_log *log, const char *path);

// Unmaps all the files, as mapped_file_release() does, if they are large enough to be worth it.
void input_log_release(const struct env *env);

typedef VEC(struct mapped_file) logged_file_vec;

// All but the response files, in the order of their paths, and each as often as it was opened. Free
// the vector.
logged_file_vec input_log_list(const struct input_log *log);

// The name that --reproduce gives to its copy of a file that a link in `directory` read: the full
// path without the first slash, and with "." and ".." resolved.
const char *input_log_copy_name(struct arena *arena, const char *directory, const char *path);

static inline bool input_log_is_replay(const struct env *env) {
  return env->log && env->log->replay_directory;
}

// The path to open for the input that the link knows as `path`. They differ only under --replay.
static inline const char *input_log_locate(const struct env *env, const char *path) {
  return input_log_is_replay(env)
             ? input_log_copy_name(env->arena, env->log->replay_directory, path)
             : path;
}
