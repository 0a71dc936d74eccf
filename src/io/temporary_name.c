#include "io/temporary_name.h"

#include <unistd.h>

#include "base/farewell.h"

// A signal handler has no other way to learn it. Release and acquire publish the text.
static const char *watched_path;

void temporary_name_remove(void) {
  const char *path = __atomic_load_n(&watched_path, __ATOMIC_ACQUIRE);
  if (path)
    unlink(path);
}

void temporary_name_watch(const char *path) {
  __atomic_store_n(&watched_path, path, __ATOMIC_RELEASE);
  if (path)
    farewell_add(temporary_name_remove);
}
