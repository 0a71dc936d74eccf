// Words for the parts of a message about a relocation.
#pragma once

#include "symbols/symbol.h"

// "symbol 'f()'" or "section .rodata".
const char *describe_reloc_symbol(const struct env *env, const struct symbol_table *symbols,
                                  uint32_t file_id, uint32_t symbol_index);

// "a.o:(.text+0x1a)", followed by " in f()" if a function covers that offset.
const char *describe_reference(const struct env *env, const struct symbol_table *symbols,
                               uint32_t section_id, uint64_t offset);
