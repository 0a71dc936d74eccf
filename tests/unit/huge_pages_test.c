// This program's own clock and madvise stand in for the C library's.
#include "support.h"

#include <sys/mman.h>
#include <time.h>

#include "base/huge_pages.h"

static uint8_t range[64];
static int last_advice;
static long tick_ns;

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
  (void)clock_id;
  static long now_ns;
  now_ns += tick_ns;
  *tp = (struct timespec){now_ns / 1000000000, now_ns % 1000000000};
  return 0;
}

int madvise(void *addr, size_t len, int advice) {
  if (addr == range && len == sizeof range)
    last_advice = advice;
  return 0;
}

static void expect_request(long fault_ns, bool stands, int advice) {
  tick_ns = fault_ns;
  last_advice = MADV_NORMAL;
  assert_int_equal(huge_pages_request(range, sizeof range), stands);
  assert_int_equal(last_advice, advice);
}

static void one_slow_fault_ends_the_requests(void **state) {
  (void)state;
  expect_request(100000, true, MADV_HUGEPAGE);
  expect_request(1000000, true, MADV_HUGEPAGE);
  expect_request(9000000, false, MADV_NOHUGEPAGE);
  expect_request(100000, false, MADV_NORMAL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(one_slow_fault_ends_the_requests)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
