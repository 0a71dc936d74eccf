// The addresses of a unit's code.
#pragma once

#include "base/vec.h"
#include "dwarf/unit.h"

struct dwarf_range {
  uint64_t begin, end;
};

typedef VEC(struct dwarf_range) dwarf_range_vec;

// Appends the ranges that are neither empty nor dead. False if they are damaged.
bool dwarf_unit_ranges(const struct dwarf_unit *unit, bool is_zero_live, dwarf_range_vec *ranges);
