#include "base/collect.h"

struct collecting {
  collect_task *task;
  void *context;
  size_t grain;
  id_vec *found; // By range.
};

static void collect_range(void *context, size_t begin, size_t end, unsigned worker) {
  const struct collecting *collecting = context;
  id_vec found = {0};
  collecting->task(collecting->context, begin, end, worker, &found);
  collecting->found[begin / collecting->grain] = found;
}

id_vec collect_ids(struct pool *pool, size_t count, size_t grain, collect_task *task,
                   void *context) {
  id_vec all = {0};
  size_t range_count = (count + grain - 1) / grain;
  struct collecting collecting = {
      task, context, grain, range_count > 1 ? memory_alloc(range_count, sizeof(id_vec)) : &all};
  pool_for_ranges(pool, count, grain, collect_range, &collecting);
  if (range_count <= 1)
    return all;
  for (id_vec *found = collecting.found; found < collecting.found + range_count; found++) {
    vec_append(&all, found);
    vec_free(found);
  }
  memory_free(collecting.found);
  return all;
}
