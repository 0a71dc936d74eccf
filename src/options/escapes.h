// The escapes that carry JSON past a compiler's -Wl, and past shells: %2c or %[comma] for a comma.
#pragma once

#include "base/str.h"

// A % that begins no escape, or that of a NUL, stands for itself.
const char *escapes_decode(struct arena *arena, const char *text);
