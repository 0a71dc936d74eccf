// Writing a whole buffer, for outputs that are not mapped. Each call returns 0 or an errno value.
#pragma once

#include <stddef.h>
#include <stdint.h>

// In order, as a pipe or a device needs it.
int write_all_to_stream(int descriptor, const uint8_t *data, size_t size);

// From the start of a new regular file, with several writes in flight if it is large.
int write_all_to_file(int descriptor, const uint8_t *data, size_t size);
