// A small ELF string table, built on one thread, in which each string stands once.
#pragma once

#include "base/str_map.h"
#include "base/vec.h"

// A zeroed table is empty.
struct string_table {
  byte_vec bytes;
  struct str_map offsets;
};

// Returns the offset of `text`, which the table borrows. The first string added must be "".
uint32_t string_table_add(struct string_table *table, const char *text);

// For a string that has been added.
uint32_t string_table_offset(const struct string_table *table, const char *text);
