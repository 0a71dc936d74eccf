// Writes a tar archive in GNU's form, with no dates or owners, so that equal files give equal
// bytes.
#pragma once

#include "io/publication.h"

struct tar_member {
  const char *name;
  const char *link_to; // An earlier member that is the same file, or NULL.
  struct str contents;
};

// Whether `bytes` begin as a tar archive does.
bool tar_has_magic(struct str bytes);

// Reports a failure.
void tar_write(const struct env *env, struct publication_request request,
               const struct tar_member *members, size_t count);
