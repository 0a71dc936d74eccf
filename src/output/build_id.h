// The build ID. A hashed one is a tree: the digest of the digests of the file's fixed-size ranges.
#pragma once

#include "base/env.h"

// `id` lies within the finished `file`, and is still zero.
void build_id_write(const struct env *env, const uint8_t *file, size_t file_size, uint8_t *id);
