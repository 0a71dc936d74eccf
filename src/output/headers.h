// The ELF header and the two header tables. The section names and headers end the file.
#pragma once

#include "output/reloc_sections.h"
#include "script/script.h"

struct headers {
  struct string_table names;
  struct reloc_sections relocs;
  size_t section_count;
  uint64_t entry_addr;
  uint64_t names_offset, table_offset, file_size;
};

// The symbol or number at which the program starts; NULL for a partial link that names none.
const char *headers_entry_name(const struct env *env, const struct script *script);

struct headers headers_plan(const struct env *env, const struct tables *tables,
                            const char *entry_name);
// The fields of the ELF header that say which machine and ABI the output is for.
struct elf_header headers_identify(const struct env *env, const struct tables *tables);

void headers_write(const struct env *env, const struct tables *tables,
                   const struct headers *headers, uint8_t *file);
