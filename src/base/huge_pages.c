#include "base/huge_pages.h"

#include <sys/mman.h>

#include "base/atomic.h"
#include "base/trace.h"

// Quick faults take 0.1 ms, and slow ones 9. The small pages instead take 1 or 2 in all.
enum { SLOW_FAULT_MS = 4 };

// This describes the machine, and so belongs to the process.
static bool have_proved_slow;

bool huge_pages_request(uint8_t *bytes, size_t size) {
  if (relaxed_load(&have_proved_slow))
    return false;
  madvise(bytes, size, MADV_HUGEPAGE);
  double begin_ms = trace_thread_ms();
  *(volatile uint8_t *)bytes = 0;
  if (trace_thread_ms() - begin_ms < SLOW_FAULT_MS)
    return true;
  relaxed_store(&have_proved_slow, true);
  madvise(bytes, size, MADV_NOHUGEPAGE);
  return false;
}
