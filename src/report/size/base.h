// Reads an earlier link's JSON report, as far as a comparison needs it.
#pragma once

#include "io/mapped_file.h"
#include "report/size/sheet.h"

// Raise this when a JSON field is removed or changes its meaning, but not for a new field.
enum { SIZE_FORMAT_VERSION = 1 };
#define SIZE_FORMAT_NAME "skald-size-report"

// Reports damage and returns false. Either way, free the sheet.
bool size_base_read(const struct env *env, const struct mapped_file *file,
                    struct size_sheet *sheet);
