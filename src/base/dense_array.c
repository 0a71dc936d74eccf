#include "base/dense_array.h"

#include "base/pages.h"

enum { BYTES_PER_TASK = 512 << 10 };

static void populate_range(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  pages_populate((struct pages){(uint8_t *)context + begin, end - begin});
}

void *dense_alloc(const struct env *env, size_t count, size_t item_size) {
  struct pages pages = {arena_alloc(env->arena, count, item_size), count * item_size};
  if (pages.size > ARENA_LARGEST_READY_SIZE) {
    pages_take_all_huge(env->pool, pages);
    pool_for_ranges(env->pool, pages.size, BYTES_PER_TASK, populate_range, pages.bytes);
  }
  return pages.bytes;
}
