// --out-implib: an object with no contents, only an absolute symbol for each global one of the
// output. A second image, such as an application for a ROM, links against it to call the first.
#pragma once

#include "synth/tables.h"

void import_library_write(const struct env *env, const struct tables *tables);
