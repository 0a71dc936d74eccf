// In some ABIs a relocation names one symbol and means another, which the object never mentions.
// Such an object is given that symbol as one more undefined global, and those relocations are
// decoded as referring to it. No later phase can tell: archive members are extracted for it, and
// only live code needs it.
#pragma once

#include "input/file.h"

// Adds the target's implied symbol to an object that has such relocations.
void implied_symbol_add(const struct env *env, struct input_file *file);

// Points the decoded relocations of a file with that symbol at it.
void implied_symbol_redirect(const struct env *env, const struct input_file *file,
                             struct elf_reloc *relocs, size_t count);
