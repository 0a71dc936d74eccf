// The default layout, as the text of a linker script.
#pragma once

#include "base/env.h"

// Not ".relro_padding": tools take a name that starts with ".rel" for a table of relocations.
#define DEFAULT_SCRIPT_RELRO_PADDING ".padding.relro"

const char *default_script(const struct env *env, bool is_raw_image);

// For --verbose: prints the script between the lines of "=" that build scripts look for.
void default_script_print(const char *text);
