// Writes the SFrame tables that sections/sframe_merge.h has planned.
#pragma once

#include "output/reloc_sections.h"

// Uses the pool. In relocatable output it also writes the relocations of the tables.
void sframe_tables_write(const struct env *env, const struct image *image,
                         const struct reloc_sections *relocs, uint8_t *file);
