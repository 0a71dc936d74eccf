// Symbol records that the linker adds to an object, so that the later phases need no special case.
#pragma once

#include "input/file.h"

// The writable symbol table of a file that is being amended.
struct added_symbols {
  struct input_file *file;
  struct elf_symbol *records;
  uint8_t *extended_indices;
  char *names;
};

// Gives the file a copy of its symbol table, with room for that many more records, and for that
// many more bytes of names, terminators included.
struct added_symbols added_symbols_begin(struct arena *arena, struct input_file *file,
                                         size_t record_count, size_t names_size);

// Appends a copy of the record at `model_index`, and returns its index.
uint32_t added_symbols_copy(const struct added_symbols *added, uint32_t model_index);

// Appends the name that `head` and `tail` make together, and returns its offset.
uint32_t added_symbols_name(const struct added_symbols *added, struct str head, const char *tail);
