// The output's dynamic interface: what it exports, what the loader may rebind, what it needs.
#pragma once

#include "symbols/library_needs.h"
#include "symbols/versions.h"

struct exports {
  bool is_dynamic;   // Whether there is a dynamic section at all.
  bool is_relocated; // Whether a loader, or a static PIE itself, applies dynamic relocations.
  bool has_libraries;
  const uint8_t *is_excluded;   // By file id: whether --exclude-libs hides its definitions.
  id_vec needed;                // File ids.
  struct dependencies indirect; // What those need in turn, if that was looked for.
  struct versions versions;
};

// Sets each symbol's version, SYMBOL_IS_LOCALIZED, SYMBOL_IS_EXPORTED and SYMBOL_IS_PREEMPTIBLE.
const struct exports *exports_choose(const struct env *env, const struct script *script,
                                     struct loaded_libraries libraries,
                                     struct symbol_table *symbols);

// Reports what a version script names, or a needed library uses, that nothing defines.
void exports_check(const struct env *env, const struct exports *exports,
                   const struct symbol_table *symbols);

// The same answer as `is_dynamic`, for those who need it earlier.
bool exports_output_is_dynamic(const struct env *env, struct input_files inputs);
