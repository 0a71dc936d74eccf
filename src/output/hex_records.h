// --oformat=ihex and srec: the loaded sections as lines of text for a flash programmer. Each line,
// or record, has an address and a checksum, so the gaps between sections cost nothing.
#pragma once

#include "output/raw_binary.h"
#include "plan/plan.h"

// `format` is RAW_IHEX or RAW_SREC. Returns the file's size, or 0 after an error.
uint64_t hex_records_write(const struct env *env, const struct raw_image *image,
                           enum raw_format format, struct publication_request request);
