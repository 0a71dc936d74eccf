// --in-implib: the import library of an earlier link of a secure image. See model/gateways.h.
#pragma once

#include "base/vec.h"
#include "input/file.h"

struct listed_gateway {
  const char *name;
  uint64_t value, size; // The symbol's.
};

typedef VEC(struct listed_gateway) listed_gateway_vec;

// Reports a file that is no such library.
listed_gateway_vec gateway_library_read(const struct env *env, const char *path);
