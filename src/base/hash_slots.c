#include "base/hash_slots.h"

#include "base/huge_pages.h"

enum {
  SLOTS_PER_PAGE = 4096 / sizeof(uint64_t),
  SLOTS_PER_TASK = HUGE_PAGE_SIZE / sizeof(uint64_t)
};

static void touch_range(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  volatile uint64_t *slots = context;
  for (size_t i = begin; i < end; i += SLOTS_PER_PAGE)
    slots[i] = 0;
}

uint64_t *hash_slots_create(const struct env *env, size_t count) {
  uint64_t *slots = arena_array(env->arena, uint64_t, count);
  pool_for_ranges(env->pool, count, SLOTS_PER_TASK, touch_range, slots);
  return slots;
}
