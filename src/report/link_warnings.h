// The warnings that inputs carry. A section named .gnu.warning.SYMBOL holds one for those who use
// that symbol, and one named .gnu.warning for those who link the object.
#pragma once

#include "synth/image.h"

// After the scan, so that collected code draws none.
void link_warnings_report(const struct env *env, const struct image *image);
