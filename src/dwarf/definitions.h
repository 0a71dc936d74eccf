// Where the source defines each function and variable that may have a symbol.
#pragma once

#include "base/str_map.h"
#include "dwarf/lines.h"

struct dwarf_definitions {
  struct str_map numbers; // By the symbol's name.
  VEC(struct dwarf_position) positions;
};

// Reads .debug_info as far as it is sound.
struct dwarf_definitions dwarf_definitions_read(struct arena *arena,
                                                const struct dwarf_sections *sections,
                                                const struct dwarf_lines *lines);

struct dwarf_position dwarf_definitions_find(const struct dwarf_definitions *definitions,
                                             const char *symbol_name);
