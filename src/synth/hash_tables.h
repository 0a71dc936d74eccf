// .gnu.hash and .hash, by which the loader finds a name in .dynsym.
#pragma once

#include "synth/dynsym.h"

uint32_t hash_tables_sysv_hash(struct str name);

void hash_tables_plan(const struct env *env, const struct image *image,
                      const struct dynsym *dynsym);
void hash_tables_write(const struct env *env, const struct image *image,
                       const struct dynsym *dynsym, uint8_t *file);
