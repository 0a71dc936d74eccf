// Some sections say things about symbols, and use relocations only to name them, because tools that
// renumber symbols keep those right.
#pragma once

#include "input/file.h"

// Appends ELF's numbers for the symbols that the sections of a type name, in order. Reports damage
// and returns false.
bool annotations_read(const struct env *env, const struct input_file *file, uint32_t section_type,
                      id_vec *symbol_indices);
