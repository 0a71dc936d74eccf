// --dependency-file: a rule for make or ninja that names every file that the link read.
#pragma once

#include "base/env.h"

// Once every input has been read.
void dependency_file_write(const struct env *env);
