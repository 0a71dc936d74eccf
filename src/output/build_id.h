// The build ID: XXH3 of the XXH3 digests of the file's fixed-size ranges, at the length that the
// option asks for. It tells builds apart; it is not cryptographic.
#pragma once

#include "base/env.h"

// `id` lies within the finished `file`, and is still zero.
void build_id_write(const struct env *env, const uint8_t *file, size_t file_size, uint8_t *id);
