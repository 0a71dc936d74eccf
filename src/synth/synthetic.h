// Brings the linker's own sections, and the symbols that point at them, into being.
#pragma once

#include "symbols/symbol.h"

// Fills in the headers at the start of the section table, so that rules can match them.
void synthetic_declare_sections(const struct env *env, struct section_table *sections);

// Provides _GLOBAL_OFFSET_TABLE_, _DYNAMIC and __GNU_EH_FRAME_HDR.
void synthetic_define_symbols(const struct env *env, struct symbol_table *symbols);
