// Which libraries on the search path define the names that a link lacks.
#pragma once

#include "base/env.h"
#include "base/str_map.h"
#include "base/vec.h"

struct provider {
  uint32_t name_number;
  const char *path;
  const char *library; // What follows -l.
};

typedef VEC(struct provider) provider_vec;

// `names` gives each name a number. The result is in the order of those, and then has the shortest
// library first: -lm is a better guess than a sanitizer that wraps it. Reports nothing.
provider_vec providers_find(const struct env *env, const struct str_map *names);
