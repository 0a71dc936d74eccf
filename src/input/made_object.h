// Inputs that are not objects, but are linked as if they were.
#pragma once

#include "input/file.h"

// -b binary: the file's bytes are a .data section, with the symbols _binary_PATH_start, _end and
// _size. The target must be known.
void made_object_of_bytes(const struct env *env, struct input_file *file);

// --just-symbols: the global symbols of an ELF file, as absolute ones, and nothing else of it.
// Reports damage and returns false.
bool made_object_of_symbols(const struct env *env, struct input_file *file);
