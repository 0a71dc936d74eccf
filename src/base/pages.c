#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/bits.h"
#include "base/trace.h"

// Quick faults take 0.2 ms, and slow ones up to 9. Small pages come out about even at 2.5.
enum { SLOW_FAULT_MS = 4 };

enum { UNMAPPED_PER_TASK = 8 << 20 };

// This describes the machine, and so belongs to the process.
static bool have_proved_slow;

static void advise(struct pages pages, int advice) {
  size_t lead = (uintptr_t)pages.bytes % (size_t)getpagesize();
  madvise(pages.bytes - lead, lead + pages.size, advice);
}

static void time_fault(volatile uint8_t *byte) {
  if (relaxed_load(&have_proved_slow))
    return;
  double begin_ms = trace_thread_ms();
  __atomic_fetch_add(byte, 0, __ATOMIC_RELAXED); // A write that changes nothing.
  if (trace_thread_ms() - begin_ms >= SLOW_FAULT_MS)
    relaxed_store(&have_proved_slow, true);
}

static bool keep_huge_unless_slow(struct pages pages) {
  if (!relaxed_load(&have_proved_slow))
    return true;
  advise(pages, MADV_NOHUGEPAGE);
  return false;
}

bool pages_request_huge(struct pages pages) {
  if (relaxed_load(&have_proved_slow))
    return false;
  advise(pages, MADV_HUGEPAGE);
  return pages_take_huge(pages, 0);
}

bool pages_take_huge(struct pages pages, size_t offset) {
  time_fault(pages.bytes + offset);
  return keep_huge_unless_slow(pages);
}

static void take_one(void *context, size_t index, unsigned worker) {
  (void)worker;
  time_fault((uint8_t *)context + index * HUGE_PAGE_SIZE);
}

void pages_take_all_huge(struct pool *pool, struct pages pages) {
  if (!relaxed_load(&have_proved_slow))
    pool_for(pool, align_up(pages.size, HUGE_PAGE_SIZE) / HUGE_PAGE_SIZE, take_one, pages.bytes);
  keep_huge_unless_slow(pages);
}

void pages_populate(struct pages pages) {
  advise(pages, MADV_POPULATE_WRITE);
}

static void unmap_range(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  advise((struct pages){(uint8_t *)context + begin, end - begin}, MADV_DONTNEED);
}

void pages_unmap(struct pool *pool, struct pages pages) {
  pool_for_ranges(pool, pages.size, UNMAPPED_PER_TASK, unmap_range, pages.bytes);
}
