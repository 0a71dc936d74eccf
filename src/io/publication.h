// All the files that a link writes get their names together, once it has succeeded. If one cannot,
// none does. Devices and pipes have no such moment: a report goes to one at once.
//
// Only the main thread may make these calls, and failures are reported.
#pragma once

#include "base/env.h"
#include "io/new_file.h"

// It decides what becomes of a file when the link fails.
enum publication_role {
  PUBLICATION_OUTPUT,    // Dropped.
  PUBLICATION_COMPANION, // Dropped.
  // It helps to find the fault, but one beside an old output must go on describing that. So it gets
  // its name only if there is no old output, and otherwise that name with ".failed".
  PUBLICATION_EXPLANATION,
  PUBLICATION_RECORD, // It is about the link and not the output, and gets its name all the same.
};

struct publication_request {
  const char *path;
  const char *what; // As in "the map".
  enum publication_role role;
  bool is_executable;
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

struct finished_file {
  struct publication_request request;
  struct str contents; // They must last until the end of the link.
};

// Adds any number of files, whose names differ. They take the place of all earlier ones with the
// text `what`, which each of their requests must have too.
void publication_replace_set(const struct env *env, const char *what,
                             const struct finished_file *files, size_t count);

// The file will not be published. The second call does so, with a message, if the errno value
// `error` is not zero, and otherwise returns true.
void publication_drop(struct publication_entry *entry);
bool publication_check(const struct env *env, struct publication_entry *entry, int error);

// Unless the link has failed, finishes writing the files so far. Only their naming is then left.
void publication_complete(const struct env *env);

// Names the files, or after an error those that outlast one, and removes the others.
// Explanations are among those only if the error `is_explained` by them.
void publication_finish(const struct env *env, const char *output_path, bool is_explained);

// Removes them all instead.
void publication_discard(const struct env *env);
