// All the files that a link writes get their names together, once it has succeeded. If one cannot,
// none does. Devices and pipes have no such moment: a report goes to one at once.
//
// Only the main thread may make these calls, and failures are reported.
#pragma once

#include "base/env.h"
#include "io/new_file.h"

// The role decides what becomes of a file when the link fails.
enum publication_role {
  PUBLICATION_OUTPUT,     // Dropped.
  PUBLICATION_DEBUG_FILE, // Dropped. Like the output, it replaces a symbolic link.
  PUBLICATION_COMPANION,  // Dropped.
  // A report such as the map, which helps to find the fault. One beside an old output must go on
  // describing that output, so the new one then gets ".failed" added to its name.
  PUBLICATION_EXPLANATION,
  // The same for a file that is opened by its ending, so ".failed" goes before that. It also gets
  // that name rather than replace an input.
  PUBLICATION_DOCUMENT,
  PUBLICATION_RECORD, // Kept, since it describes the link and not the output.
};

struct publication_request {
  const char *path;
  const char *what; // As in "the map".
  enum publication_role role;
  bool is_executable;
  const char *renewed_path; // Optional. An input that it may replace, as its next version.
};

struct publication_entry {
  struct publication_request request;
  struct new_file file;
  enum { PUBLICATION_OPEN, PUBLICATION_COMPLETE, PUBLICATION_DROPPED } state;
};

// What `env->publication` must be.
struct publication *publication_create(struct arena *arena);

// Whether the file is none of the inputs so far.
bool publication_spares_inputs(const struct env *env, struct publication_request request);

// NULL if the file cannot be made, or is an input, or is another of the link's files.
struct publication_entry *publication_add(const struct env *env,
                                          struct publication_request request);

// For an output that the caller makes itself. By the time of publication_finish(), it must be whole
// at the entry's `temporary_path`. If the two can be exchanged, the old output takes that name.
struct publication_entry *publication_borrow(const struct env *env,
                                             struct publication_request request);

// The first file with that role, or NULL.
struct publication_entry *publication_find(const struct env *env, enum publication_role role);

struct finished_file {
  struct publication_request request;
  struct str contents; // They must last until the end of the link.
};

// Adds any number of files, whose names differ. They take the place of all earlier ones with the
// text `what`, which each of their requests must have too.
void publication_replace_set(const struct env *env, const char *what,
                             const struct finished_file *files, size_t count);

// publication_drop() abandons the file. publication_check() does so, with a message, if the errno
// value `error` is not zero, and otherwise returns true.
void publication_drop(struct publication_entry *entry);
bool publication_check(const struct env *env, struct publication_entry *entry, int error);

// Unless the link has failed, finishes writing the files so far. Only their naming is then left.
void publication_complete(const struct env *env);

// Gives the files their names. After an error, keeps only the PUBLICATION_RECORD files, and the
// explanations and documents if `is_explained`.
void publication_finish(const struct env *env, const char *output_path, bool is_explained);

// Removes all the files instead.
void publication_discard(const struct env *env);
