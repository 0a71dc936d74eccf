// --trace, --trace-symbol and --why-extract: what symbol resolution decided.
#pragma once

#include "symbols/symbol.h"

// Writes those that the options ask for, even after a duplicate. With LTO, `before_lto` has the
// symbols of the IR, and `symbols` then only adds the members that the compiled code brought in.
void resolution_report(const struct env *env, const struct symbol_table *before_lto,
                       const struct symbol_table *symbols);
