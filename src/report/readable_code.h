// -z execute-only-report: the code that may hold data, and so would fault if it were not readable.
#pragma once

#include "synth/image.h"

// After the scan, so that collected code is left out.
void readable_code_report(const struct env *env, const struct image *image);
