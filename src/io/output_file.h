// The output, built where nobody can see it and given its name last.
#pragma once

#include "base/env.h"

struct output_file;

// `size` zero bytes to write into, from any thread. Reports a failure and returns NULL.
struct output_file *output_file_create(const struct env *env, const char *path, uint64_t size,
                                       bool is_executable);
uint8_t *output_file_bytes(const struct output_file *file);
struct str output_file_contents(const struct output_file *file);

// Zeroed memory for an output that must be reworked before it is written. Reports a failure and
// returns NULL.
uint8_t *output_file_draft(const struct env *env, const char *path, uint64_t size);

// Replaces whatever has the name. Reports a failure and returns false.
bool output_file_publish(const struct env *env, struct output_file *file);
void output_file_abandon(struct output_file *file);
