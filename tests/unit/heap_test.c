// The heap against a count of what it holds, on a seeded mix of pushes and pops.
#include "base/heap.h"

#include <stdlib.h>

#include "support.h"

enum { VALUE_LIMIT = 50, STEP_COUNT = 20000 };

static void yields_the_least(void **state) {
  (void)state;
  struct heap heap = {0};
  unsigned counts[VALUE_LIMIT] = {0}, seed = 1;
  for (unsigned step = 0; step < STEP_COUNT || heap.count; step++) {
    if (step < STEP_COUNT && (!heap.count || rand_r(&seed) % 5 < 3)) {
      uint64_t value = (uint64_t)rand_r(&seed) % VALUE_LIMIT;
      heap_push(&heap, value << 32);
      counts[value]++;
      continue;
    }
    uint64_t least = 0;
    while (!counts[least])
      least++;
    counts[least]--;
    assert_int_equal(heap_pop(&heap), least << 32);
  }
  vec_free(&heap);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(yields_the_least)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
