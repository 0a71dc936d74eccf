// On both PowerPC targets, .gnu.attributes say how code passes floating-point numbers, vectors and
// small structures.
#pragma once

#include "target/target.h"

// Reports objects that disagree, and returns the contents of the output's section.
struct str ppc_merge_conventions(const struct env *env, const struct object_attributes *objects,
                                 size_t count);
