#include "base/huge_pages.h"

#include <sys/mman.h>
#include <time.h>

#include "base/atomic.h"

// Quick faults take 0.1 ms, and slow ones 9. The small pages instead take 1 or 2 in all.
enum { SLOW_FAULT_NS = 4000000 };

// This describes the machine, and so belongs to the process.
static bool have_proved_slow;

// Unlike the wall clock, this stands still while other programs run.
static int64_t thread_time_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

bool huge_pages_request(uint8_t *bytes, size_t size) {
  if (relaxed_load(&have_proved_slow))
    return false;
  madvise(bytes, size, MADV_HUGEPAGE);
  int64_t begin_ns = thread_time_ns();
  *(volatile uint8_t *)bytes = 0;
  if (thread_time_ns() - begin_ns < SLOW_FAULT_NS)
    return true;
  relaxed_store(&have_proved_slow, true);
  madvise(bytes, size, MADV_NOHUGEPAGE);
  return false;
}
