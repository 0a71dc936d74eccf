#include "io/temporary_name.h"

#include <assert.h>
#include <errno.h>
#include <unistd.h>

#include "base/farewell.h"
#include "base/str.h"

// A signal handler has no other way to learn them. Release and acquire publish the text. Each
// file that a link writes needs two at most.
static const char *watched_paths[32];

static void remove_all(void) {
  for (size_t i = 0; i < COUNT_OF(watched_paths); i++) {
    const char *path = __atomic_exchange_n(&watched_paths[i], NULL, __ATOMIC_ACQUIRE);
    if (path)
      unlink(path);
  }
}

static void replace_watched(const char *old_path, const char *new_path) {
  size_t i = 0;
  while (i < COUNT_OF(watched_paths) && watched_paths[i] != old_path)
    i++;
  assert(i < COUNT_OF(watched_paths));
  __atomic_store_n(&watched_paths[i], new_path, __ATOMIC_RELEASE);
}

int temporary_name_make(struct arena *arena, const char *directory, temporary_name_giver *give,
                        void *context, const char **path) {
  // A name is never used twice, since it stays watched for a while after a rename has freed it.
  static unsigned serial;
  farewell_add(remove_all);
  sigset_t signals = farewell_hold_signals();
  const char *candidate;
  int error;
  do {
    candidate = text_format(arena, "%s.skald-%d-%u", directory, getpid(), serial++);
    error = give(context, candidate);
  } while (error == EEXIST);
  if (!error)
    replace_watched(NULL, *path = candidate);
  farewell_release_signals(signals);
  return error;
}

void temporary_name_remove(const char *path) {
  if (path) {
    unlink(path);
    replace_watched(path, NULL);
  }
}
