// Reading the inputs from a cold disk in one batch, instead of a page fault at a time.
#pragma once

#include "io/mapped_file.h"

// Starts reading the files that are not in the page cache. Nearly free when all are.
void read_ahead(const struct mapped_file *const *files, size_t count);
