// What the fuzzers vary: one whole link. It is stored as an archive whose first member, "args", is
// a response file, and whose others are the inputs. So `ar x SAMPLE; ld.skald @args` repeats it.
#pragma once

#include <stdio.h>

#include "base/str.h"

// Larger files would be mapped, where the address sanitizer cannot see an overrun.
enum { SAMPLE_SIZE_LIMIT = 64 << 10, SAMPLE_FILE_LIMIT = 24 };

struct sample_file {
  struct str name, contents;
};

struct sample {
  struct sample_file files[SAMPLE_FILE_LIMIT];
  size_t count;
};

// The sample borrows `data`. False if that is no sample.
bool sample_read(const uint8_t *data, size_t size, struct sample *sample);

// Returns the size, or 0 if it would pass `limit`. `out` may be what the sample borrows.
size_t sample_write(const struct sample *sample, uint8_t *out, size_t limit);
