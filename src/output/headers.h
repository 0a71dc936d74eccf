// The ELF header and the two header tables. The section names and headers end the file.
#pragma once

#include "script/script.h"
#include "synth/tables.h"

struct headers {
  struct string_table names;
  uint64_t entry_addr;
  uint64_t names_offset, table_offset, file_size;
};

// The symbol or number at which the program starts; NULL for a library that names none.
const char *headers_entry_name(const struct env *env, const struct script *script);

struct headers headers_plan(const struct env *env, const struct image *image,
                            const char *entry_name);
void headers_write(const struct env *env, const struct tables *tables,
                   const struct headers *headers, uint8_t *file);
