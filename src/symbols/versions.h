// The versions that the output defines, from version scripts and from NAME@VERSION in objects.
#pragma once

#include "base/str_map.h"
#include "script/script.h"
#include "script/version_match.h"
#include "symbols/resolve.h"
#include "symbols/symbol.h"

// The version index of the first name below; 1 is the file's own.
enum { FIRST_VERSION_INDEX = VER_NDX_GLOBAL + 1 };

struct defined_version {
  const char *name;
  text_vec parents;
};

struct versions {
  VEC(struct defined_version) defined;
  struct str_map indices; // By name.
  version_node_vec nodes;
  uint16_t *node_indices;                // By node: its version index.
  const struct version_matcher *matcher; // NULL without a script.
  uint16_t default_index; // With --default-symver, for exports that have no other. Else zero.
};

// Reads the scripts that the options name, after the linker scripts' VERSION commands.
struct versions versions_read(const struct env *env, const struct script *script);

// Gives the symbols that name their own version that version.
void versions_assign_named(const struct env *env, struct versions *versions,
                           const versioned_mention_vec *mentions, struct symbol_table *symbols);

// Exports an absolute symbol named after each version, as GNU ld does. Debian's lists of a
// library's symbols hold them, and a package whose library lacks one fails to build. May move the
// symbols.
void versions_export_markers(const struct env *env, const struct versions *versions,
                             struct symbol_table *symbols);

// Applies the scripts to one definition. May run concurrently, each thread with its own `scratch`.
void versions_assign_by_script(const struct versions *versions, struct symbol *symbol,
                               struct str name, byte_vec *scratch);

// For --no-undefined-version: reports each exact name of a script that nothing defines.
void versions_check_defined(const struct env *env, const struct versions *versions,
                            const struct symbol_table *symbols);
