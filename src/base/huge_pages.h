// A huge page usually costs a fraction of what its small pages would. It costs many times more if
// the kernel must first compact memory, or a virtual machine get it back from its host, while small
// pages are still at hand. So a link times some of its huge faults, and stops after a slow one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HUGE_PAGE_SIZE = 2 << 20 };

// Asks for huge pages for a fresh, writable mapping of zeros, unless they have proved slow.
// Returns whether the request stands.
bool huge_pages_request(uint8_t *bytes, size_t size);
