// The default layout, as the text of a linker script.
#pragma once

#include "base/env.h"

const char *default_script(const struct env *env);
