// The heap, for whatever grows or is temporary. Running out of memory ends the process with a
// message, so no caller checks for NULL. All calls may run concurrently.
#pragma once

#include <stddef.h>

void *memory_alloc(size_t count, size_t item_size);
void *memory_alloc_zeroed(size_t count, size_t item_size);
void *memory_resize(void *block, size_t count, size_t item_size);
void memory_free(void *block);

_Noreturn void memory_exhausted(void);
